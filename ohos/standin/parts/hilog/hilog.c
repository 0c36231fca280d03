/* Stands in for hilog, both the system's and the SDK's: a line goes to standard error, and any other format aborts. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int HiLogPrint(int type, int level, unsigned domain, const char *tag, const char *format, ...)
{
    va_list arguments;
    if (strcmp(format, "%{public}s") != 0) {
        abort();
    }
    va_start(arguments, format);
    fprintf(stderr, "hilog %d %d %X/%s: %s\n", type, level, domain, tag, va_arg(arguments, const char *));
    va_end(arguments);
    return 0;
}

int OH_LOG_Print(int type, int level, unsigned domain, const char *tag, const char *format, ...)
    __attribute__((alias("HiLogPrint")));
