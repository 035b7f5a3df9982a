#include "formats/perf/hl-perf-interrupts.h"

#include "base/hl-strv.h"

gboolean
hl_perf_is_interrupt_entry (const char *symbol)
{
  return symbol != NULL
         && (g_str_has_prefix (symbol, "asm_sysvec_")
             || g_strv_contains (HL_STRV ("asm_common_interrupt", "asm_spurious_interrupt",
                                          /* x86 before Linux 5.8 */
                                          "apic_timer_interrupt", "ret_from_intr",
                                          /* AArch64 */
                                          "el0t_64_irq", "el0t_32_irq", "el1h_64_irq"),
                                 symbol));
}
