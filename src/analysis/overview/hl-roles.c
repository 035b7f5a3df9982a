#include "analysis/overview/hl-roles.h"

#include <string.h>

#include "profile/hl-function-names.h"
#include "profile/hl-system-code.h"

/* Patterns, which spaces separate. The first match decides. */
static const struct
{
  HlRole role;
  const char *patterns;
} roles[] = {
  { HL_ROLE_LOCK,
    "pthread_mutex_*lock pthread_rwlock_*dlock pthread_rwlock_*rlock lll_lock_wait* "
    "lll_mutex_lock* mtx_lock g_mutex_lock* g_rw_lock_*_lock GOMP_critical*start "
    "std::*mutex::lock* "
    "std::*Mutex::lock* std::*RwLock::read* std::*RwLock::write* parking_lot::*::lock_*slow "
    "*sync.(*Mutex).Lock *sync.(*Mutex).lockSlow sync.(*RWMutex).RLock "
    "java.util.concurrent.locks.*Lock.lock* "
    "java.util.concurrent.locks.StampedLock.*Lock" },
  { HL_ROLE_UNLOCK, "*sync.(*Mutex).Unlock *sync.(*Mutex).unlockSlow sync.(*RWMutex).RUnlock" },
  { HL_ROLE_JOIN,
    "pthread_*join* thrd_join std::thread::join std::thread::*::join wait wait4 waitpid waitid "
    "std::thread::scoped::scope testing.(*?).Run* sync.(*WaitGroup).Wait "
    "java.lang.Thread.join *.awaitTermination *.CountDownLatch.await" },
  { HL_ROLE_HANDOVER,
    "pthread_cond_*wait* pthread_barrier_wait sem_*wait new_sem_wait* g_cond_wait* "
    "std::condition_variable::* std::*Condvar::wait* std::sync::mp?c::* runtime.chanrecv* "
    "runtime.chansend* runtime.selectgo sync.(*Cond).Wait java.lang.Object.wait* "
    "java.util.concurrent.*.await* java.util.concurrent.*Queue.take "
    "java.util.concurrent.*Future*.get "
    "*.LockSupport.park* *.Unsafe.park" },
  { HL_ROLE_SLEEP,
    "sleep usleep nanosleep clock_nanosleep do_nanosleep g_usleep time.sleep time.Sleep "
    "std::this_thread::sleep_* std::thread::sleep java.lang.Thread.sleep*" },
  { HL_ROLE_IO,
    "read write pread* pwrite* readv writev fread fwrite fflush fsync fdatasync open open64 "
    "openat* "
    "fopen* recv recvfrom recvmsg send sendto sendmsg connect accept accept4 poll ppoll select "
    "pselect epoll_*wait io_schedule* IO_fread IO_fwrite IO_fflush std::endl std::ostream::flush "
    "os.(*File).Read os.(*File).Write* net.(*conn).* java.io.File*Stream.* file_get_contents "
    "file_put_contents posix.read posix.write" },
  { HL_ROLE_ALLOCATE,
    "malloc calloc realloc free cfree int_malloc int_free operator?new* operator?delete* g_malloc* "
    "asm_exc_page_fault "
    "g_free rust_alloc* rust_dealloc rust_realloc alloc::raw_vec::* std::vector::_M_realloc_* "
    "runtime.mallocgc* runtime.newobject runtime.makeslice runtime.growslice runtime.makemap*" },
  { HL_ROLE_COLLECT,
    "(garbage?collector) runtime.gcBgMarkWorker* runtime.gcDrain* runtime.scanobject "
    "gc_collect_main" },
  { HL_ROLE_COPY, "memcpy* memmove* strcpy* strcat* strdup runtime.memmove runtime.concatstring* "
                  "runtime.slicebytetostring java.util.Arrays.copyOf* java.lang.System.arraycopy "
                  "deepcopy array_merge" },
  { HL_ROLE_SEARCH,
    "std::find std::find_if std::__find_if std::count java.util.*List.contains "
    "java.util.*List.indexOf* "
    "java.util.LinkedList.get slices.Contains* slices.Index* list.index list.count list.remove "
    "in_array array_search g_list_find* g_list_nth* g_slist_find*" },
  { HL_ROLE_LOOK_UP,
    "std::*map::find std::*map::operator[] std::*map::at std::_Hashtable::* std::_Rb_tree* "
    "std::collections::hash::* hashbrown::* core::hash::* runtime.mapaccess* runtime.mapassign* "
    "java.util.*Map.get* java.util.*Map.put* g_hash_table_lookup*" },
  { HL_ROLE_SORT, "qsort* std::sort std::stable_sort std::__introsort_loop *slice::*sort* sort.S* "
                  "slices.Sort* java.util.*.sort list.sort builtins.sorted sort usort" },
  { HL_ROLE_FORMAT, "printf* ?printf* ?nprintf* v?printf* v?nprintf* fmt.?print* fmt.Print* "
                    "alloc::fmt::format* core::fmt::write java.lang.String.format" },
  { HL_ROLE_COMPILE, "regcomp std::*basic_regex::basic_regex regexp.*Compile "
                     "java.util.regex.Pattern.compile java.lang.String.matches "
                     "java.lang.String.replaceAll regex::*Regex::new g_regex_new" },
  { HL_ROLE_MATH, "sin cos tan exp log pow sinf cosf expf logf powf sincos* atan2 sin_* cos_* "
                  "ieee754_* math.Sin math.Cos math.Exp math.Log math.Pow" },
  { HL_ROLE_COMPRESS, "deflate compress2 gzwrite BZ2_bzCompress ZSTD_compress* zlib.compress "
                      "java.util.zip.Deflater.deflate*" },
  { HL_ROLE_THROW, "cxa_throw Unwind_RaiseException java.lang.Throwable.fillInStackTrace" },
  { HL_ROLE_SCHEDULE, "runtime.goexit* runtime.mcall runtime.main tokio::runtime::scheduler::*" },
};

/* "list.sort" for "<method 'sort' of 'list' objects>", and likewise for a built-in function. */
static char *
name_python_built_in (const char *name)
{
  g_auto (GStrv) words = g_strsplit_set (name, "'", 5);

  if (g_strv_length (words) == 5)
    return g_strjoin (".", words[3], words[1], NULL);
  name = strrchr (name, ' ') + 1;
  return g_strndup (name, strcspn (name, ">"));
}

/* "a::T::f" for Rust's "<a::T<U>>::f". */
static char *
name_rust_method (const char *name)
{
  const char *method = g_strrstr (name, ">::");

  return g_strdup_printf ("%.*s%s", (int)strcspn (name + 1, "<> "), name + 1,
                          method != NULL ? method + 1 : "");
}

/* Without arguments, a symbol's version, and what a C library puts before its public names. */
static char *
get_plain_name (const HlFunction *function)
{
  static const char *const prefixes[] = { "_", "GI_", "libc_", "php::" };
  static const char *const suffixes[] = { "@", " [", " const" };
  const char *name = function->name;
  char *plain;

  if (g_str_has_prefix (name, "<method '") || g_str_has_prefix (name, "<built-in "))
    return name_python_built_in (name);
  if (*name == '<')
    return name_rust_method (name);
  plain = strstr (name, ".(*") != NULL || *name == '(' ? g_strndup (name, function->base_length)
                                                       : hl_function_get_bare_name (function);
  for (gsize i = 0; i < G_N_ELEMENTS (suffixes); i++)
    {
      char *suffix = strstr (plain, suffixes[i]);

      if (suffix != NULL)
        *suffix = '\0';
    }
  for (gsize i = 0; i < G_N_ELEMENTS (prefixes);)
    if (g_str_has_prefix (plain, prefixes[i]))
      {
        memmove (plain, plain + strlen (prefixes[i]), strlen (plain) - strlen (prefixes[i]) + 1);
        i = 0;
      }
    else
      i++;
  return g_str_has_prefix (plain, "java/") ? g_strdelimit (plain, "/", '.') : plain;
}

static HlRole
look_up (const HlFunction *function)
{
  g_autofree char *name = get_plain_name (function);

  for (gsize i = 0; i < G_N_ELEMENTS (roles); i++)
    {
      g_auto (GStrv) patterns = g_strsplit (roles[i].patterns, " ", -1);

      for (char **pattern = patterns; *pattern != NULL; pattern++)
        if (g_pattern_match_simple (*pattern, name))
          return roles[i].role;
    }
  return HL_ROLE_NONE;
}

HlRole
hl_function_get_role (const HlFunction *function)
{
  return hl_function_is_system (function) ? look_up (function) : HL_ROLE_NONE;
}

HlRole
hl_library_name_get_role (const char *name)
{
  return look_up (&(HlFunction){ name, .base_length = (guint32)strlen (name) });
}
