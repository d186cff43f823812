/* The part of `math` that must give the same bits everywhere. Each C library rounds its sine and
 * the like in its own way, so these use only arithmetic, which IEEE 754 fixes. They are series over
 * a reduced argument, and stay within a few units of the last place. */
#include "machine.h"

#include <math.h>

static const double PI = 3.14159265358979323846;
static const double PI_REST = 1.2246467991473532e-16; /* what that double lacks */

/* ln 2, and a quarter turn, as sums whose first parts can be multiplied exactly. */
static const double LN2[] = {0x1.62e42feep-1, 0x1.a39ef35793c76p-33};
static const double QUARTER[] = {0x1.921fb544p0, 0x1.0b4611a6p-34, 0x1.3198a2e037073p-69};

/* 1 - x/(n(n+1)) * (1 - x/((n+2)(n+3)) * ...), which both the sine and the cosine are made of. */
static double alternating(double square, int first) {
    double sum = 1;
    for (int n = first + 16; n >= first; n -= 2) {
        sum = 1 - square * sum / (n * (n + 1));
    }
    return sum;
}

/* The sine of an angle that is some quarter turns further on. */
static double sine(double angle, unsigned quarters) {
    if (!isfinite(angle)) {
        return NAN;
    }
    angle = fabs(angle) > 1e9 ? fmod(angle, 2 * PI) : angle;
    const double turns = floor(angle / (PI / 2) + 0.5);
    const double rest = angle - turns * QUARTER[0] - turns * QUARTER[1] - turns * QUARTER[2];
    quarters += (unsigned)(int64_t)turns;
    const double value =
        quarters & 1U ? alternating(rest * rest, 1) : rest * alternating(rest * rest, 2);
    return quarters & 2U ? -value : value;
}

/* x + s x^3/3 + s^2 x^5/5 + ...: the arc tangent for s = -1, and the hyperbolic one for 1. */
static double odd_series(double x, double sign, int last) {
    double sum = 0;
    for (int n = last; n >= 3; n -= 2) {
        sum = sign * x * x * (1.0 / n + sum);
    }
    return x + x * sum;
}

/* For a slope from 0 to 1. */
static double arc_tangent(double slope) {
    return slope <= 0.42 ? odd_series(slope, -1, 45)
                         : PI / 4 + (odd_series((slope - 1) / (slope + 1), -1, 45) + PI_REST / 4);
}

static double angle_of(double y, double x) {
    const double rise = fabs(y);
    const double run = fabs(x);
    if (isnan(x) || isnan(y)) {
        return NAN;
    }
    double angle = 0;
    if (rise > run) {
        angle = PI / 2 - (arc_tangent(run / rise) - PI_REST / 2);
    } else if (rise > 0) {
        angle = arc_tangent(rise == run ? 1 : rise / run);
    }
    return copysign(signbit(x) ? PI - (angle - PI_REST) : angle, y);
}

static double exponential(double x) {
    if (!(fabs(x) < 1000)) {
        return x < 0 ? 0 : x + (double)INFINITY;
    }
    const double doublings = floor(x / (LN2[0] + LN2[1]) + 0.5);
    const double rest = x - doublings * LN2[0] - doublings * LN2[1];
    double sum = 1;
    for (int n = 16; n >= 1; n--) {
        sum = 1 + rest * sum / n;
    }
    return ldexp(sum, (int)doublings);
}

static double logarithm(double x) {
    if (x == 0) {
        return -(double)INFINITY;
    }
    if (!(x > 0) || isinf(x)) {
        return x > 0 ? x : (double)NAN;
    }
    int exponent = 0;
    double fraction = frexp(x, &exponent);
    if (fraction < 0.7071) {
        fraction *= 2;
        exponent--;
    }
    const double rest = 2 * odd_series((fraction - 1) / (fraction + 1), 1, 25);
    return exponent * LN2[0] + (rest + exponent * LN2[1]);
}

static double power(double base, double exponent) {
    const bool is_whole = exponent == floor(exponent);
    if (is_whole && fabs(exponent) <= 1024) {
        double product = 1;
        for (unsigned left = (unsigned)fabs(exponent); left > 0; left >>= 1U) {
            product = left & 1U ? product * base : product;
            base *= base;
        }
        return exponent < 0 ? 1 / product : product;
    }
    if (base == 1 || exponent == 0.5) {
        return sqrt(base);
    }
    const double size = exponential(exponent * logarithm(is_whole ? fabs(base) : base));
    return base < 0 && fabs(fmod(exponent, 2)) == 1 ? -size : size;
}

/* Lua's side */

static int give(lua_State *state, double number) {
    lua_pushnumber(state, number);
    return 1;
}

static int math_sin(lua_State *state) {
    return give(state, sine(luaL_checknumber(state, 1), 0));
}

static int math_cos(lua_State *state) {
    return give(state, sine(luaL_checknumber(state, 1), 1));
}

static int math_tan(lua_State *state) {
    const double angle = luaL_checknumber(state, 1);
    return give(state, sine(angle, 0) / sine(angle, 1));
}

static int math_asin(lua_State *state) {
    const double y = luaL_checknumber(state, 1);
    return give(state, angle_of(y, sqrt((1 - y) * (1 + y))));
}

static int math_acos(lua_State *state) {
    const double x = luaL_checknumber(state, 1);
    return give(state, angle_of(sqrt((1 - x) * (1 + x)), x));
}

static int math_atan(lua_State *state) {
    return give(state, angle_of(luaL_checknumber(state, 1), luaL_optnumber(state, 2, 1)));
}

static int math_exp(lua_State *state) {
    return give(state, exponential(luaL_checknumber(state, 1)));
}

static int math_pow(lua_State *state) {
    return give(state, power(luaL_checknumber(state, 1), luaL_checknumber(state, 2)));
}

static int math_log(lua_State *state) {
    const double x = luaL_checknumber(state, 1);
    if (lua_isnoneornil(state, 2)) {
        return give(state, logarithm(x));
    }
    const double base = luaL_checknumber(state, 2);
    const double ratio = logarithm(x) / logarithm(base);
    const double whole = floor(ratio + 0.5);
    return give(state, power(base, whole) == x ? whole : ratio);
}

/* Even, from 0 to `most`. */
static uint64_t draw(dc_random *random, uint64_t most) {
    uint64_t mask = most;
    for (unsigned shift = 1; shift < 64; shift *= 2) {
        mask |= mask >> shift;
    }
    uint64_t bits = dc_random_bits(random) & mask;
    while (bits > most) {
        bits = dc_random_bits(random) & mask;
    }
    return bits;
}

static int math_random(lua_State *state) {
    dc__lua_machine *machine = dc__lua_machine_of(state);
    if (!machine->call) {
        return luaL_error(state, "math.random works in systems and scripts, not while files load");
    }
    if (machine->random_serial != machine->serial) {
        machine->random = dc_call_random(machine->call, machine->entity);
        machine->random_serial = machine->serial;
    }
    const int count = lua_gettop(state);
    if (count == 0) {
        return give(state, (double)(dc_random_bits(&machine->random) >> 11U) * 0x1p-53);
    }
    luaL_argcheck(state, count <= 2, 3, "it takes at most two");
    const lua_Integer low = count == 2 ? luaL_checkinteger(state, 1) : 1;
    const lua_Integer high = luaL_checkinteger(state, count);
    luaL_argcheck(state, low <= high || (count == 1 && high == 0), count, "interval is empty");
    const uint64_t drawn = (uint64_t)low + draw(&machine->random, (uint64_t)high - (uint64_t)low);
    lua_pushinteger(state, (lua_Integer)drawn);
    return 1;
}

void dc__lua_open_math(lua_State *state) {
    static const luaL_Reg FUNCTIONS[] = {{"sin", math_sin},
                                         {"cos", math_cos},
                                         {"tan", math_tan},
                                         {"asin", math_asin},
                                         {"acos", math_acos},
                                         {"atan", math_atan},
                                         {"exp", math_exp},
                                         {"log", math_log},
                                         {"pow", math_pow},
                                         {"random", math_random},
                                         {0}};
    luaL_newlib(state, FUNCTIONS);
    lua_setfield(state, -2, "math");
}
