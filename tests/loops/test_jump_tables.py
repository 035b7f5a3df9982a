"""Without recorded jumps, the arms of a switch or a computed goto come from its table."""
import platform
import re
import unittest

from building import BuildingTest

# The loops' arms lie mixed, the second switch has no test, and its table has a neighbour.
SWITCHES = r"""volatile int a, b, c;
#define ARMS(k) case 0: a += k; break; case 1: b ^= k; break; case 2: c -= k; /* on */ \
  case 3: a *= b + k; break; case 4: b = c << k; break; case 5: c |= a + k; break; \
  case 6: a = b / (k + 2); break; case 7: b += a * k; break; case 8: c = a & b & k; break; \
  case 9: a ^= c + k; break; case 10: b -= c * k; break; case 11: c += b >> k; break; \
  case 12: a |= k * c; break; case 13: b &= a - k; break; case 14: c ^= b - k; break; \
  case 15: a -= b | k; break; case 16: b *= c ^ k; break; case 17: c &= a * k; break;
__attribute__ ((noinline)) void two (int n, const unsigned char *ops) {
  for (int i = 0; i < n; i++)
    switch (ops[i]) { ARMS (3) default: a = 0; }
  for (int i = 0; i < n; i++)
    switch (ops[i] % 18 + b * 0) { ARMS (5) default: __builtin_unreachable (); }
}
__attribute__ ((noinline)) void threaded (const unsigned char *ops) {
  static const void *const labels[8] = { &&add, &&flip, &&mix, &&stop, [6] = &&rare };
  goto *labels[*ops++ & 7];
add: a++; goto *labels[*ops++ & 7];
flip: b = ~b; goto *labels[*ops++ & 7];
mix: c = a ^ b; goto *labels[*ops++ & 7];
rare: c = 7 * a; goto *labels[*ops++ & 7];
stop: a = 0;
}
int main (void) {
  unsigned char ops[19];
  for (int i = 0; i < 19; i++)
    ops[i] = i + a;
  two (19, ops);
  threaded ((const unsigned char *) "\0\1\2\6\0\2\1\3");
  return 0;
}
"""
AARCH64 = """.globl _start
.type _start, %function
_start: adrp x19, table; add x19, x19, :lo12:table
top: ldr w0, [x20], 4; cmp w0, 2; b.hi done
  ldrb w1, [x19, w0, uxtw]; adr x2, base; add x1, x2, w1, sxtb 2; b jump
early: add x21, x21, 1; b top
jump: br x1
base: add x22, x22, 1
falls: add x23, x23, 1; b top
stray: nop
done: ret
.size _start, .-_start
.section .rodata
table: .byte (early - base) / 4, 0, (falls - base) / 4, (stray - base) / 4
""".replace(";", "\n")
BUILDS = [
    ("gcc", "-O2", "-fPIE", "-pie"),
    ("gcc", "-O2", "-fno-pie", "-no-pie"),
    ("gcc", "-O0"),
    ("clang", "-O2", "-fno-unroll-loops", "-fPIE", "-pie", "-fuse-ld=lld"),
    ("clang", "-O2", "-fno-unroll-loops", "-fno-pie", "-no-pie"),
    ("clang", "-O0"),
]


class JumpTables(BuildingTest):
    def arms(self, function, run):
        """The targets of each block that has more than two, by its end."""
        graph = self.ask("blocks", "--function", function, run)
        targets = [{edge["to"] for edge in graph["edges"] if edge["from"] == block["address"]}
                   for block in graph["blocks"]]
        return {block["end"]: own for block, own in zip(graph["blocks"], targets) if len(own) > 2}

    def test_arms_are_those_that_callgrind_saw_taken(self):
        for build in BUILDS:
            with self.subTest(build):
                self.build(SWITCHES, *build)
                self.profile()
                self.sample("two")
                found, taken = self.arms("two", "samples"), self.arms("two", "run")
                self.assertEqual([len(arms) for arms in taken.values()], [18, 18])
                # A copy of a jump may serve only the first iteration.
                self.assertEqual(*({frozenset(arms) for arms in each.values()}
                                   for each in (found, taken)))

    def test_each_computed_goto_leads_to_every_label(self):
        for build in BUILDS:
            with self.subTest(build):
                self.build(SWITCHES, *build)
                self.sample("threaded")
                self.assertEqual({len(arms) for arms in self.arms("threaded", "samples").values()},
                                 {5})

    @unittest.skipUnless(platform.machine() == "x86_64", "other machines may lay them out in turn")
    def test_a_loop_costs_all_its_arms_also_in_a_pack(self):
        for build in BUILDS[0], BUILDS[3]:
            with self.subTest(build):
                self.build(SWITCHES, *build)
                self.profile()
                recording = self.sample("two")
                for weight, (_, arms) in enumerate(sorted(self.arms("two", "run").items()), 1):
                    for address in arms:
                        recording.sample([address], 1, 100**weight)
                self.write("samples", recording.as_file())
                self.run_cli("pack", "-o", "pack.heatline", "samples")
                for run in "samples", "pack.heatline":
                    self.assertEqual([loop["self"] for loop in self.ask("loops", run)["loops"]],
                                     [180000, 1800])
                    (self.directory / "app").unlink(missing_ok=True)

    def test_compiled_tables_of_aarch64(self):
        for options in ("-O0", "-static"), ("-O2", "-static"), ("-O2", "-fPIC", "-shared"):
            with self.subTest(options):
                self.build(SWITCHES, "clang", "--target=aarch64-linux-gnu", "-nostdlib",
                           "-fuse-ld=lld", *options)
                for function, n_arms in ("two", 18), ("threaded", 5):
                    self.sample(function)
                    self.assertEqual(set(map(len, self.arms(function, "samples").values())),
                                     {n_arms})

    def test_a_table_without_a_test_ends_at_the_next_functions(self):
        sizes = [29, 6, 24, 7, 19, 8, 27, 9]
        source = "volatile int v; int main (void) { return 0; }\n" + "".join(
            f"void f{size} (unsigned k, int x) {{ switch (k) {{"
            + "".join(f"case {i}: v = x {'+^*'[i % 3]} {i * 37 + size}; v++; break;"
                      for i in range(size))
            + "default: __builtin_unreachable (); } }\n" for size in sizes)
        aarch64 = "clang", "--target=aarch64-linux-gnu", "-nostdlib", "-fuse-ld=lld", "-shared"
        for build in BUILDS[0], BUILDS[3], (*aarch64, "-O2", "-fPIC"):
            with self.subTest(build):
                self.build(source, *build)
                for size in sizes:
                    self.sample(f"f{size}")
                    self.assertEqual(list(map(len, self.arms(f"f{size}", "samples").values())),
                                     [size])

    def test_a_table_of_bytes_ends_where_its_test_says(self):
        self.call(*"clang --target=aarch64-linux-gnu -nostdlib -static -fuse-ld=lld".split(),
                  self.write("app.s", AARCH64), "-o", "app")
        self.sample("_start")
        at = {name: int(address, 16)
              for address, name in re.findall(r"(\w+) t (\w+)", self.call("nm", "app").stdout)}
        self.assertEqual(self.arms("_start", "samples"),
                         {at["base"]: {at["early"], at["base"], at["falls"]}})
