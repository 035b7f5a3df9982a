"""Writes small pprof and JFR files."""
import struct
from typing import Sequence, Union

Field = tuple[int, Union[int, bytes]]


def varint(number: int) -> bytes:
    number %= 2**64
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def message(*fields: Field) -> bytes:
    return b"".join(varint(tag << 3) + varint(value) if isinstance(value, int)
                    else varint(tag << 3 | 2) + varint(len(value)) + value for tag, value in fields)


def make_pprof(*samples: tuple[Sequence[int], int, int]) -> bytes:
    """A sample has locations, milliseconds and the string of a label. Location 10 is in main, and
    20 in inner, which is inlined into work."""
    strings = ["", "cpu", "milliseconds", "main", "work", "inner", "app.go", "stage", "one",
               "pprof::base"]
    fields: list[Field] = [(1, message((1, 1), (2, 2)))]
    for locations, value, label in samples:
        key = 9 if label == 9 else 7
        labels: list[Field] = [(3, message((1, key), (2, label)))] if label else []
        fields.append((2, message((1, b"".join(map(varint, locations))), (2, value), *labels)))
    fields.append((4, message((1, 10), (4, message((1, 3), (2, 5))))))
    fields.append((4, message((1, 20), (4, message((1, 5), (2, 30))),
                              (4, message((1, 4), (2, 20))))))
    fields += [(5, message((1, name), (2, name), (4, 6))) for name in (3, 4, 5)]
    return message(*fields, *((6, text.encode()) for text in strings))


JFR_TYPES = {
    "long": "", "boolean": "", "java.lang.String": "",
    "Group": "name:java.lang.String",
    "Thread": "javaName:java.lang.String javaThreadId:long virtual:boolean group:*Group",
    "Class": "name:java.lang.String",
    "Method": "type:*Class name:java.lang.String descriptor:java.lang.String hidden:boolean",
    "FrameType": "description:java.lang.String",
    "Frame": "method:*Method lineNumber:long type:*FrameType",
    "Trace": "truncated:boolean frames:[Frame",
    "jdk.ExecutionSample": "startTime:long sampledThread:*Thread stackTrace:*Trace",
    "jdk.NativeMethodSample": "startTime:long sampledThread:*Thread stackTrace:*Trace",
    "State": "name:java.lang.String",
    "com.oracle.jdk.ExecutionSample":
        "startTime:long sampledThread:*Thread stackTrace:*Trace state:*State",
    "jdk.CPUTimeSample": "startTime:long stackTrace:*Trace eventThread:*Thread samplingPeriod:long",
    "jdk.CPUTimeSamplesLost": "startTime:long lostSamples:long eventThread:*Thread",
    "jdk.ActiveSetting": "startTime:long id:long name:java.lang.String value:java.lang.String",
    "jdk.ThreadStart": "startTime:long thread:*Thread parentThread:*Thread",
    "jdk.ObjectAllocationSample":
        "startTime:long eventThread:*Thread stackTrace:*Trace objectClass:*Class weight:long",
    "profiler.Malloc": "startTime:long eventThread:*Thread stackTrace:*Trace size:long",
    "vendor.OwnSample": "startTime:long eventThread:*Thread stackTrace:*Trace",
    "jdk.ThreadPark": "startTime:long duration:long eventThread:*Thread stackTrace:*Trace",
    "jdk.ObjectAllocationInNewTLAB":
        "startTime:long eventThread:*Thread stackTrace:*Trace allocationSize:long tlabSize:long",
    "float": "",
    "jdk.ThreadCPULoad": "startTime:long eventThread:*Thread user:float system:float",
    "jdk.JavaThreadStatistics": "startTime:long",
    "jdk.ThreadEnd": "startTime:long thread:*Thread",
    "jdk.CPUInformation": "startTime:long hwThreads:long",
    "jdk.ContainerConfiguration": "startTime:long effectiveCpuCount:long",
    "jdk.GCConfiguration": "startTime:long parallelGCThreads:long",
    "jdk.IntFlag": "startTime:long name:java.lang.String value:long",
}
JFR_IDS = {name: number for number, name in enumerate(JFR_TYPES, 2)}


def jfr_values(*values: Union[int, float, str]) -> bytes:
    return b"".join(varint(value) if isinstance(value, int)
                    else struct.pack(">f", value) if isinstance(value, float)
                    else b"\3" + varint(len(value)) + value.encode() for value in values)


def jfr_event(kind: int, content: bytes) -> bytes:
    size = len(content) + 5
    return bytes([size & 127 | 128, size >> 7 & 127 | 128, size >> 14 | 128, 0, kind]) + content


def jfr_metadata() -> bytes:
    words: dict[str, int] = {}

    def element(kind: str, attributes: dict[str, str], children: list[bytes]) -> bytes:
        texts = [kind, *(text for pair in attributes.items() for text in pair)]
        first, *rest = (words.setdefault(text, len(words)) for text in texts)
        return jfr_values(first, len(attributes), *rest, len(children)) + b"".join(children)

    def field(name: str, kind: str) -> bytes:
        return element("field", {"name": name, "class": str(JFR_IDS[kind.lstrip("*[")]),
                                 "constantPool": str(kind[0] == "*").lower(),
                                 "dimension": str(int(kind[0] == "["))}, [])

    root = element("root", {}, [
        element("class", {"name": name, "id": str(JFR_IDS[name])},
                [field(*each.split(":")) for each in fields.split()])
        for name, fields in JFR_TYPES.items()])
    return jfr_event(0, jfr_values(0, 0, 0, len(words), *words) + root)


def make_jfr(*events: tuple[str, Sequence[Union[int, float, str]]], start: int = 0,
             duration: int = 0, age: int = 0) -> bytes:
    """Threads 1 and 2 are both called pool, 3 measures loads, and 4 carries the virtual 5 and 6.
    Trace 1 is main, a hidden lambda and fee; 2 is main, an unmarked lambda and pack; 3 is main and
    accept0. Class 3 is String[]. States 1 to 3 are default, runnable and sleeping. Times are
    milliseconds, and those of events count from the start of the JVM, which is AGE old at START."""
    pools = jfr_values(
        0, 0, 0, 0, 7, JFR_IDS["Group"], 1, 1, "CarrierThreads",
        JFR_IDS["Thread"], 6, 1, "pool", 11, 0, 0, 2, "pool", 12, 0, 0,
        3, "JFR Periodic Tasks", 13, 0, 0, 4, "worker", 14, 0, 1, 5, "", 15, 1, 0, 6, "", 16, 1, 0,
        JFR_IDS["Class"], 3, 1, "shop/Till$Row", 2, "shop/Till$$Lambda$4.0x0000000800c0a208",
        3, "[Ljava/lang/String;", JFR_IDS["FrameType"], 1, 1, "Interpreted",
        JFR_IDS["State"], 3, 1, "STATE_DEFAULT", 2, "STATE_RUNNABLE", 3, "STATE_SLEEPING",
        JFR_IDS["Method"], 6, 1, 1, "main", "([Ljava/lang/String;)V", 0, 2, 1, "run", "()V", 1,
        3, 1, "fee", "(Ljava/util/Map$Entry;[[I)J", 0, 4, 2, "run", "()V", 0,
        5, 1, "pack", "()V", 0, 6, 1, "accept0", "()V", 0,
        JFR_IDS["Trace"], 3, 1, 0, 3, 3, 40, 1, 2, 0, 1, 1, 7, 1,
        2, 0, 3, 5, 0, 1, 4, 0, 1, 1, 8, 1, 3, 0, 2, 6, 0, 1, 1, 9, 1)
    body = b"".join(jfr_event(JFR_IDS[kind], jfr_values(*values)) for kind, values in events)
    body += jfr_event(1, pools) + jfr_metadata()
    return b"FLR\0" + struct.pack(">HH7QI", 2, 1, 68 + len(body), 0, 0, start * 10**6,
                                  duration * 10**6, age, 1000, 1) + body
