AC_PREREQ([2.69])
AC_INIT([prof], [0.2.0])
AC_CONFIG_SRCDIR([src/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Werror])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_LN_S
AM_CONDITIONAL([CROSS_COMPILING], [test "$cross_compiling" = yes])
AC_SYS_LARGEFILE
AC_DEFINE([_GNU_SOURCE], [1], [For memmem, madvise and F_SETPIPE_SZ.])
AC_SEARCH_LIBS([erfc], [m])

dnl The C library has iconv on Linux. On macOS and the BSDs it is a library of its own.
AC_SEARCH_LIBS([iconv_open], [iconv], [], [AC_CHECK_LIB([iconv], [libiconv_open])])

dnl musl gives a thread 128 KiB of stack unless the program asks for more, and demangling needs more.
saved_LDFLAGS=$LDFLAGS
LDFLAGS="$LDFLAGS -Wl,-z,stack-size=8388608"
AC_LINK_IFELSE([AC_LANG_PROGRAM()], [], [LDFLAGS=$saved_LDFLAGS])

dnl Some 32-bit processors need a library for counters of 64 bits.
AC_LINK_IFELSE([AC_LANG_PROGRAM([_Atomic long long counter;], [return (int)++counter;])], [],
    [LIBS="$LIBS -latomic"])

m4_ifndef([PKG_PROG_PKG_CONFIG], [m4_fatal([pkg-config is missing: install the package pkg-config])])
PKG_PROG_PKG_CONFIG

AC_ARG_ENABLE([static], [AS_HELP_STRING([--enable-static], [link one binary that needs no library])])
AS_IF([test "x$enable_static" = xyes], [
    PKG_CONFIG="$PKG_CONFIG --static"
    LDFLAGS="$LDFLAGS -static"
    dnl libxml2 may use ICU, which is C++ and does not say so.
    AC_CHECK_LIB([stdc++], [__cxa_throw], [LIBS="-lstdc++ $LIBS"])])

dnl PROF_REQUIRE(PREFIX, MODULE, DEBIAN PACKAGE)
AC_DEFUN([PROF_REQUIRE], [
    PKG_CHECK_MODULES([$1], [$2],
        [DEPS_CFLAGS="$DEPS_CFLAGS $$1_CFLAGS" LIBS="$$1_LIBS $LIBS"],
        [missing="$missing $3"])])

dnl PROF_OPTIONAL(PREFIX, OPTION, DEBIAN PACKAGE, WHAT IT IS FOR, TEST THAT SETS found)
AC_DEFUN([PROF_OPTIONAL], [
    AC_ARG_WITH([$2], [AS_HELP_STRING([--without-$2], [leave out $4])])
    found=no
    AS_IF([test "x$with_$2" != xno], [$5])
    AS_IF([test "$found" = yes],
        [AC_DEFINE([HAVE_$1], [1], [For $4.])
         DEPS_CFLAGS="$DEPS_CFLAGS $$1_CFLAGS" LIBS="$$1_LIBS $LIBS"],
        [test "x$with_$2" = xyes], [missing="$missing $3"],
        [left_out="$left_out
    $4 (package $3)"])])

dnl yajl gives its static library another name.
AS_IF([test "x$enable_static" = xyes], [AC_CHECK_LIB([yajl_s], [yajl_alloc], [YAJL_LIBS=-lyajl_s])])
PROF_REQUIRE([YAJL], [yajl >= 2.1], [libyajl-dev])
PROF_REQUIRE([ZLIB], [zlib], [zlib1g-dev])
PROF_REQUIRE([TRE], [tre], [libtre-dev])
PROF_REQUIRE([XML], [libxml-2.0], [libxml2-dev])
dnl xxHash is compiled in from its header, so there is nothing to link.
PKG_CHECK_MODULES([XXHASH], [libxxhash >= 0.8],
    [DEPS_CFLAGS="$DEPS_CFLAGS $XXHASH_CFLAGS"], [missing="$missing libxxhash-dev"])

PROF_OPTIONAL([ZSTD], [zstd], [libzstd-dev], [zstd input],
    [PKG_CHECK_MODULES([ZSTD], [libzstd >= 1.4], [found=yes], [:])])
PROF_OPTIONAL([LZMA], [lzma], [liblzma-dev], [symbols in MiniDebugInfo],
    [PKG_CHECK_MODULES([LZMA], [liblzma], [found=yes], [:])])
PROF_OPTIONAL([LIBDEFLATE], [libdeflate], [libdeflate-dev], [quicker reading of debug files and gzip files],
    [PKG_CHECK_MODULES([LIBDEFLATE], [libdeflate], [found=yes], [:])])
PROF_OPTIONAL([MINIZIP], [minizip], [libminizip-dev], [zip input],
    [PKG_CHECK_MODULES([MINIZIP], [minizip], [found=yes], [:])])
PROF_OPTIONAL([ELFUTILS], [elfutils], [libdw-dev], [symbols and unwinding for perf.data],
    [PKG_CHECK_MODULES([ELFUTILS], [libelf libdw], [found=yes], [:])])
PROF_OPTIONAL([LIBIBERTY], [libiberty], [libiberty-dev], [demangling of C++ and Rust],
    [AC_CHECK_HEADER([libiberty/demangle.h],
        [AC_CHECK_LIB([iberty], [rust_demangle], [found=yes LIBIBERTY_LIBS=-liberty])], [],
        [#define HAVE_DECL_BASENAME 1])])

AS_IF([test -n "$missing"], [AC_MSG_ERROR([libraries are missing. On Debian or Ubuntu:
    sudo apt-get install$missing
For other systems, ./setup names the packages.])])

dnl Other people's headers are not held to prof's warnings.
AC_SUBST([DEPS_CFLAGS], [`echo " $DEPS_CFLAGS" | sed 's| -I| -isystem |g'`])

PKG_CHECK_MODULES([CMOCKA], [cmocka], [have_cmocka=yes], [have_cmocka=no])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$have_cmocka" = yes])

saved_CFLAGS=$CFLAGS
for flag in -Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wvla \
    -Wformat=2 -Wno-format-nonliteral -Wno-format-truncation -Wno-missing-field-initializers \
    -Wno-psabi; do
    CFLAGS="$saved_CFLAGS -Werror $flag"
    AC_COMPILE_IFELSE([AC_LANG_SOURCE([extern int probe;])], [WARNING_CFLAGS="$WARNING_CFLAGS $flag"])
done
CFLAGS="$saved_CFLAGS -mavx2"
AC_LINK_IFELSE([AC_LANG_PROGRAM([], [return __builtin_cpu_supports("avx2");])],
    [have_avx2=yes; AC_DEFINE([HAVE_AVX2], [1], [To use AVX2 where the processor has it.])])
AM_CONDITIONAL([HAVE_AVX2], [test "x$have_avx2" = xyes])
CFLAGS=$saved_CFLAGS
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "x$enable_werror" = xyes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
AS_IF([test -n "$left_out"], [AC_MSG_NOTICE([prof will be built without:$left_out])])
