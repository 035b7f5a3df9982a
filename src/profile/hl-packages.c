#include "profile/hl-packages.h"

#include <string.h>

#include "base/hl-strv.h"
#include "profile/hl-function-names.h"

/* Whether the first LENGTH bytes of TEXT are one of WORDS, each of which stands between blanks. */
static gboolean
is_listed (const char *words, const char *text, gsize length)
{
  char word[32];

  if (length == 0 || length > sizeof word - 3 || memchr (text, ' ', length) != NULL)
    return FALSE;
  word[0] = ' ';
  strcpy (mempcpy (word + 1, text, length), " ");
  return strstr (words, word) != NULL;
}

/* After the separator that ends the component at AT, or at the end. */
static const char *
skip_component (const char *at)
{
  at += strcspn (at, "/\\");
  return at + (*at != '\0');
}

/* Go's modules are "host/path@version". */
static const char *
skip_version (const char *path)
{
  const char *at = strstr (path, "@v");

  return at != NULL && g_ascii_isdigit (at[2]) && g_str_has_suffix (at, ".go") ? skip_component (at)
                                                                               : path;
}

gsize
hl_path_measure_package (const char *path)
{
  static const struct
  {
    const char *folder;
    guint depth; /* of a package below it */
  } stores[] = {
    { "node_modules", 1 },
    { "site-packages", 1 },
    { "dist-packages", 1 },
    { "vendor", 2 },
    { "gems", 1 },
    { "third_party", 1 },
    { "_deps", 1 },
    { ".cargo/git", 2 },
    { "cargo/registry/src", 2 },
    { ".cargo/registry/src", 2 },
    { "share/cargo/registry", 1 },
    { "share/gocode", 4 },
    { "share/php", 1 },
    { "share/nodejs", 1 },
    { ".conan", 2 },
    { ".conan2", 2 },
    { "vcpkg_installed", 3 },
  };
  const char *end = skip_version (path);

  for (const char *at = path; *at != '\0'; at = skip_component (at))
    for (gsize i = 0; i < G_N_ELEMENTS (stores); i++)
      if (*at == *stores[i].folder && g_str_has_prefix (at, stores[i].folder))
        {
          const char *rest = at + strlen (stores[i].folder);

          if (*rest != '/' && *rest != '\\')
            continue;
          end = rest + 1;
          /* npm's scopes are a level more. */
          for (guint depth = stores[i].depth + (*end == '@'); depth > 0; depth--)
            end = skip_component (end);
        }
  return end - path;
}

static gboolean
is_go_root (const char *text, const char *separators)
{
  return is_listed (
      " archive bufio bytes cmp compress container context crypto database debug embed "
      "encoding errors expvar flag fmt go hash html image index internal io iter log "
      "maps math mime net os path plugin reflect regexp runtime slices sort strconv "
      "strings sync syscall testing text time unicode unique vendor weak ",
      text, strcspn (text, separators));
}

/* The toolchain's folder is "go", "go-1.19", "golang" and the like, or Homebrew's or a CI's. */
static gboolean
is_in_goroot (const char *file)
{
  for (const char *at = file; *at != '\0'; at = skip_component (at))
    {
      const char *next = skip_component (at);

      if (g_str_has_prefix (next, "src/") && is_go_root (next + strlen ("src/"), "/")
          && hl_strv_has_prefix_of (HL_STRV ("go/", "go1", "go-1", "golang/", "golang-1", "goroot/",
                                             "libexec/", "x64/", "arm64/", "go_sdk/"),
                                    at))
        return TRUE;
    }
  return FALSE;
}

gsize
hl_file_measure_python_package (const char *file)
{
  gsize length = strcspn (file, "/\\:.");

  return length > 0 && (file[length] == '/' || file[length] == '\\')
                 && g_str_has_suffix (file, ".py")
             ? length + 1
             : 0;
}

static gboolean
is_standard_python (const char *file)
{
  /* Without the names that people's own scripts are likelier to have. */
  static const char modules[]
      = " "
        "_collections_abc _compat_pickle _compression _markupbase _py_abc _pydecimal _pyio "
        "_sitebuiltins _strptime _threading_local _weakrefset abc argparse ast base64 bdb bisect "
        "bz2 cProfile calendar codecs compileall configparser contextlib contextvars copy copyreg "
        "csv dataclasses datetime decimal difflib dis doctest enum fileinput fnmatch fractions "
        "ftplib functools genericpath getopt gettext glob gzip hashlib heapq hmac imaplib inspect "
        "io ipaddress keyword linecache locale lzma mimetypes ntpath numbers opcode operator "
        "optparse os pathlib pdb pickle pkgutil platform plistlib posixpath pprint pstats "
        "py_compile pydoc queue quopri random reprlib runpy secrets selectors shelve shlex shutil "
        "signal site smtplib socket socketserver sre_compile sre_constants sre_parse ssl stat "
        "statistics string stringprep struct subprocess sysconfig tarfile tempfile textwrap "
        "threading timeit tokenize traceback tracemalloc types typing uuid warnings weakref "
        "webbrowser zipapp zipfile zipimport ";
  static const char packages[]
      = " "
        "asyncio collections compression concurrent ctypes curses dbm distutils email encodings "
        "html http importlib json logging multiprocessing pathlib re sqlite3 string sysconfig "
        "tkinter tomllib unittest urllib venv wsgiref xml xmlrpc zipfile zoneinfo ";
  gsize package = hl_file_measure_python_package (file);

  return package > 0 ? is_listed (packages, file, package - 1)
                     : is_listed (modules, file, strlen (file) - strlen (".py"));
}

gboolean
hl_file_is_standard (const char *file)
{
  if (g_str_has_suffix (file, ".py"))
    return is_standard_python (file);
  return (g_str_has_suffix (file, ".go") || g_str_has_suffix (file, ".s")) && is_in_goroot (file);
}

gboolean
hl_file_is_popular_python (const char *file)
{
  static const char packages[]
      = " "
        "PIL _pytest aiohttp anyio asgiref attr babel boto3 botocore bs4 celery certifi "
        "charset_normalizer click cryptography dask dateutil django docutils fastapi flask gevent "
        "google grpc gunicorn h11 httpcore httpx idna jax jinja2 joblib jsonschema keras kombu "
        "lxml markdown markupsafe marshmallow matplotlib networkx nltk numba numpy openpyxl "
        "packaging pandas pip pkg_resources pluggy polars psycopg psycopg2 pyarrow pydantic "
        "pygments pymongo pyparsing pytest pytz redis requests rest_framework rich scipy "
        "setuptools sklearn spacy sphinx sqlalchemy starlette sympy tensorflow torch tornado tqdm "
        "transformers twisted urllib3 uvicorn werkzeug xarray yaml ";
  gsize package = hl_file_measure_python_package (file);

  return package > 0 && is_listed (packages, file, package - 1);
}

/* A function of Go starts with the path of its package, which tells wherever the toolchain is. */
gboolean
hl_function_is_standard_go (const HlFunction *function)
{
  const char *file = function->home;
  g_autofree char *root = NULL;

  if (file == NULL)
    return g_str_has_prefix (function->name, "runtime.");
  if (g_str_has_suffix (file, ".s"))
    return g_str_has_prefix (file, "runtime/")
           || (strstr (file, "/src/") != NULL
               && (strstr (file, "/runtime/") != NULL || strstr (file, "/internal/") != NULL
                   || strstr (file, "/crypto/") != NULL));
  if (!g_str_has_suffix (file, ".go") || !is_go_root (function->name, "./"))
    return FALSE;
  root = g_strndup (function->name, strcspn (function->name, "./"));
  /* The runtime defines some functions of other packages. */
  return strstr (file, root) != NULL || strstr (file, "runtime/") != NULL;
}

/* Whether NAME starts with one of PACKAGES, which it may spell with slashes, or as a descriptor. */
static gboolean
is_in_java_package (const char *name, const char *const *packages)
{
  const char *end = name += *name == 'L';

  while (g_ascii_isalnum (*end))
    end++;
  if (*end != '.' && *end != '/')
    return FALSE;
  for (; *packages != NULL; packages++)
    {
      const char *at = name, *wanted = *packages;

      while (*wanted != '\0' && (*at == *wanted || (*at == '/' && *wanted == '.')))
        at++, wanted++;
      if (*wanted == '\0' && (*at == '.' || *at == '/'))
        return TRUE;
    }
  return FALSE;
}

gboolean
hl_function_is_java (const HlFunction *function)
{
  const char *extension = function->home != NULL ? strrchr (function->home, '.') : NULL;

  return function->home == NULL
         || (extension != NULL && g_strv_contains (HL_STRV (".java", ".kt", ".scala"), extension));
}

gboolean
hl_java_name_is_standard (const char *name)
{
  static const char *const packages[]
      = { "java",   "javax",   "jakarta", "jdk",    "sun",     "com.sun",
          "kotlin", "kotlinx", "scala",   "groovy", "clojure", NULL };

  return is_in_java_package (name, packages);
}

gboolean
hl_java_name_is_popular (const char *name)
{
  static const char *const packages[] = {
    "akka",
    "ch.qos",
    "com.amazonaws",
    "com.fasterxml",
    "com.google",
    "com.mongodb",
    "com.mysql",
    "com.squareup",
    "com.zaxxer",
    "io.grpc",
    "io.micrometer",
    "io.micronaut",
    "io.netty",
    "io.opentelemetry",
    "io.quarkus",
    "io.reactivex",
    "io.undertow",
    "io.vertx",
    "it.unimi",
    "junit",
    "net.bytebuddy",
    "okhttp3",
    "okio",
    "org.antlr",
    "org.apache",
    "org.bouncycastle",
    "org.codehaus",
    "org.eclipse",
    "org.glassfish",
    "org.gradle",
    "org.h2",
    "org.hibernate",
    "org.jboss",
    "org.jetbrains",
    "org.json",
    "org.jsoup",
    "org.junit",
    "org.mockito",
    "org.objectweb",
    "org.openjdk",
    "org.postgresql",
    "org.slf4j",
    "org.springframework",
    "org.testng",
    "org.w3c",
    "org.xml",
    "org.yaml",
    "reactor",
    "software.amazon",
    NULL,
  };

  return is_in_java_package (name, packages);
}

gboolean
hl_java_name_is_launcher (const char *name)
{
  static const char *const packages[] = {
    "com.intellij",
    "io.quarkus",
    "org.apache.catalina",
    "org.apache.maven.surefire",
    "org.apache.spark",
    "org.codehaus",
    "org.eclipse.equinox",
    "org.eclipse.jdt.internal.junit",
    "org.eclipse.jetty",
    "org.gradle",
    "org.jboss",
    "org.junit",
    "org.openjdk",
    "org.springframework",
    "org.testng",
    "worker.org.gradle",
    NULL,
  };

  return hl_java_name_is_standard (name) || is_in_java_package (name, packages);
}

gsize
hl_java_name_measure_project (const char *name)
{
  /* These host many. */
  static const char *const hosts[]
      = { "com.github", "com.google",   "io.github",   "net.sf", "net.sourceforge",
          "org.apache", "org.codehaus", "org.eclipse", NULL };
  const char *end = name;

  if (!is_listed (" ch com de dev edu fr io it net nl org uk ", name, strcspn (name, "./")))
    return 0;
  for (guint n = 2 + is_in_java_package (name, hosts); n > 0; n--)
    {
      end += strcspn (end, "./(");
      if (*end != '.' && *end != '/')
        return 0;
      end++;
    }
  return end - name;
}

char *
hl_function_get_package (const HlFunction *function)
{
  gsize length = function->home != NULL ? hl_path_measure_package (function->home) : 0;
  g_autofree char *name = hl_function_get_bare_name (function);
  const char *start = name + (*name == '<'), *end;

  if (length == 0 && function->home != NULL)
    length = hl_file_measure_python_package (function->home);
  if (length > 0)
    return g_strndup (function->home, length);

  if ((end = strstr (start, "::")) != NULL && memchr (start, ' ', end - start) == NULL)
    return g_strndup (start, end + 2 - start);
  if (g_ascii_isupper (*start) && (end = strchr (start, '\\')) != NULL)
    return g_strndup (start, end + 1 - start);
  if (!hl_function_is_java (function) || !g_ascii_islower (*start))
    return NULL;
  /* Packages are in lower case, and classes are not. */
  for (end = start; (end = strpbrk (end, "./")) != NULL; end++)
    if (g_ascii_isupper (end[1]))
      return g_strndup (start, end + 1 - start);
  return NULL;
}
