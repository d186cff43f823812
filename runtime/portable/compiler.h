/* All that Diecast asks of a compiler beyond what MSVC has. Each has a plain form, which other
 * compilers take too under DIECAST_PORTABLE, and which computes the same bits. */
#ifndef DIECAST_PORTABLE_COMPILER_H
#define DIECAST_PORTABLE_COMPILER_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(__GNUC__) && !defined(DIECAST_PORTABLE)

#ifdef __MINGW32__
#define DC__PRINTF(text, first) __attribute__((format(gnu_printf, text, first)))
#else
#define DC__PRINTF(text, first) __attribute__((format(printf, text, first)))
#endif
#define DC__COLD __attribute__((cold))
#define DC__NOINLINE __attribute__((noinline))
#define DC__LIKELY(condition) __builtin_expect(condition, true)
#define DC__UNLIKELY(condition) __builtin_expect(condition, false)
#define DC__UNROLL_8 _Pragma("GCC unroll 8")

/** Makes a typedef a vector, which takes the arithmetic operators and may lie over any floats.
 *  Without it there are none. */
#define DC__VECTOR(bytes) __attribute__((vector_size(bytes), aligned(4), may_alias))

#ifdef __x86_64__
#define DC__WITH_AVX __attribute__((target("avx")))
#define DC__WITH_AVX512 __attribute__((target("avx512f")))
#define DC__HAS_AVX __builtin_cpu_supports("avx")
#define DC__HAS_AVX512 __builtin_cpu_supports("avx512f")
#endif

/** `bits` is not zero. */
static inline uint32_t dc__trailing_zeros(uint64_t bits) {
    return (uint32_t)__builtin_ctzll(bits);
}

/** Tells the processor that this is a loop that waits. */
static inline void dc__relax(void) {
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

typedef float dc__float4 DC__VECTOR(16);

static inline dc__float4 dc__float4_of(float x, float y, float z, float w) {
    return (dc__float4){x, y, z, w};
}

static inline float dc__float4_lane(dc__float4 vector, int lane) {
    return vector[lane];
}

static inline dc__float4 dc__float4_add(dc__float4 a, dc__float4 b) {
    return a + b;
}

static inline dc__float4 dc__float4_scale(dc__float4 vector, float factor) {
    return vector * factor;
}

#else

#define DC__PRINTF(text, first)
#define DC__COLD
#define DC__NOINLINE
#define DC__LIKELY(condition) (condition)
#define DC__UNLIKELY(condition) (condition)
#define DC__UNROLL_8

static inline uint32_t dc__trailing_zeros(uint64_t bits) {
    uint32_t count = 0;
    for (; (bits & 1U) == 0; bits >>= 1U) {
        count++;
    }
    return count;
}

static inline void dc__relax(void) {
}

typedef struct dc__float4 {
    float lanes[4];
} dc__float4;

static inline dc__float4 dc__float4_of(float x, float y, float z, float w) {
    return (dc__float4){{x, y, z, w}};
}

static inline float dc__float4_lane(dc__float4 vector, int lane) {
    return vector.lanes[lane];
}

static inline dc__float4 dc__float4_add(dc__float4 a, dc__float4 b) {
    for (int lane = 0; lane < 4; lane++) {
        a.lanes[lane] += b.lanes[lane];
    }
    return a;
}

static inline dc__float4 dc__float4_scale(dc__float4 vector, float factor) {
    for (int lane = 0; lane < 4; lane++) {
        vector.lanes[lane] *= factor;
    }
    return vector;
}

#endif

#ifndef DC__HAS_AVX
#define DC__WITH_AVX
#define DC__WITH_AVX512
#define DC__HAS_AVX false
#define DC__HAS_AVX512 false
#endif

#ifdef _MSC_VER
#define S_ISREG(mode) (((mode)&S_IFMT) == S_IFREG)
#define S_ISDIR(mode) (((mode)&S_IFMT) == S_IFDIR)
#define strtok_r strtok_s
#define strcasecmp _stricmp
#define strncasecmp _strnicmp
#else
#include <strings.h>
#endif

#if !defined(_WIN64) || !(defined(_M_X64) || defined(__x86_64__)) || defined(DIECAST_STDATOMIC)

#include <stdatomic.h>

#else

/* As much of <stdatomic.h> as is used, for every compiler on x86-64 Windows. That processor orders
 * loads and stores by itself, so a load has only to stop the compiler. The types are structs, so
 * that an operator, which would not be atomic, does not compile. They are laid out as the standard
 * ones, which the tests ask for with DIECAST_STDATOMIC. */
#include <intrin.h>

typedef enum memory_order {
    memory_order_relaxed,
    memory_order_acquire,
    memory_order_release,
    memory_order_acq_rel,
    memory_order_seq_cst
} memory_order;

#define DC__DEFINE_ATOMIC(name, type, word)                                                        \
    typedef struct atomic_##name {                                                                 \
        word bits;                                                                                 \
    } atomic_##name;                                                                               \
    static inline type dc__load_##name(const atomic_##name *at, memory_order order) {              \
        const word bits = *(const volatile word *)&at->bits;                                       \
        if (order != memory_order_relaxed) {                                                       \
            _ReadWriteBarrier();                                                                   \
        }                                                                                          \
        return (type)bits;                                                                         \
    }                                                                                              \
    static inline void dc__store_##name(atomic_##name *at, type value, memory_order order) {       \
        if (order != memory_order_relaxed) {                                                       \
            _ReadWriteBarrier();                                                                   \
        }                                                                                          \
        *(volatile word *)&at->bits = (word)value;                                                 \
        if (order == memory_order_seq_cst) {                                                       \
            __faststorefence();                                                                    \
        }                                                                                          \
    }

#define DC__DEFINE_ATOMIC_INTEGER(name, type, word, width)                                         \
    DC__DEFINE_ATOMIC(name, type, word)                                                            \
    static inline type dc__exchange_##name(atomic_##name *at, type value) {                        \
        return (type)_InterlockedExchange##width(&at->bits, (word)value);                          \
    }                                                                                              \
    static inline type dc__add_##name(atomic_##name *at, long long amount) {                       \
        return (type)_InterlockedExchangeAdd##width(&at->bits, (word)amount);                      \
    }                                                                                              \
    static inline bool dc__replace_##name(atomic_##name *at, type *expected, type value) {         \
        const word wanted = (word)*expected;                                                       \
        const word found = _InterlockedCompareExchange##width(&at->bits, (word)value, wanted);     \
        *expected = (type)found;                                                                   \
        return found == wanted;                                                                    \
    }

DC__DEFINE_ATOMIC(flag8, bool, bool)
DC__DEFINE_ATOMIC_INTEGER(int, int, long, )
DC__DEFINE_ATOMIC_INTEGER(uint, unsigned, long, )
DC__DEFINE_ATOMIC_INTEGER(llong, long long, long long, 64)
DC__DEFINE_ATOMIC_INTEGER(uint_least64_t, uint64_t, long long, 64)
typedef atomic_flag8 atomic_bool;

/* clang-format off */
#define DC__ATOMIC_INTEGERS(verb)                                                                  \
    atomic_int: dc__##verb##_int, atomic_uint: dc__##verb##_uint,                                  \
    atomic_llong: dc__##verb##_llong, atomic_uint_least64_t: dc__##verb##_uint_least64_t
#define DC__ATOMIC(verb, at)                                                                       \
    _Generic(*(at), atomic_bool: dc__##verb##_flag8, DC__ATOMIC_INTEGERS(verb))
#define DC__ATOMIC_INTEGER(verb, at) _Generic(*(at), DC__ATOMIC_INTEGERS(verb))
/* clang-format on */

#define atomic_load_explicit(at, order) DC__ATOMIC(load, at)(at, order)
#define atomic_store_explicit(at, value, order) DC__ATOMIC(store, at)(at, value, order)
#define atomic_init(at, value) atomic_store_explicit(at, value, memory_order_relaxed)
#define atomic_load(at) atomic_load_explicit(at, memory_order_seq_cst)
#define atomic_store(at, value) atomic_store_explicit(at, value, memory_order_seq_cst)
#define atomic_exchange(at, value) DC__ATOMIC_INTEGER(exchange, at)(at, value)
#define atomic_fetch_add(at, amount) DC__ATOMIC_INTEGER(add, at)(at, (long long)(amount))
#define atomic_fetch_sub(at, amount) DC__ATOMIC_INTEGER(add, at)(at, -(long long)(amount))
#define atomic_fetch_add_explicit(at, amount, order) atomic_fetch_add(at, amount)
#define atomic_fetch_sub_explicit(at, amount, order) atomic_fetch_sub(at, amount)
#define atomic_compare_exchange_strong(at, expected, value)                                        \
    DC__ATOMIC_INTEGER(replace, at)(at, expected, value)
#define atomic_compare_exchange_weak atomic_compare_exchange_strong

#endif

#endif
