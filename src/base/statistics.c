#include "base/statistics.h"

#include "base/memory.h"

#include <math.h>

/* With more than this, t is as good as normal, and counting fewer errs on the safe side. */
#define MOST_FREEDOM 200

double statistics_normal_limit(double chance)
{
    double low = 0;
    double high = 40;
    for (int step = 0; step < 40; step++) {
        double middle = (low + high) / 2;
        *(erfc(middle / sqrt(2)) > chance ? &low : &high) = middle;
    }
    return high;
}

/* The chance that |t| is below sqrt(freedom) tan(angle): Abramowitz and Stegun, 26.7.3 and 26.7.4.
 */
static double chance_within(double angle, size_t freedom)
{
    double cosine = cos(angle);
    double term = freedom % 2 ? cosine : 1;
    double sum = freedom > 1 ? term : 0;
    for (size_t power = 2 + freedom % 2; power + 2 <= freedom; power += 2) {
        term *= cosine * cosine * (double)(power - 1) / (double)power;
        sum += term;
    }
    return freedom % 2 ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
}

double statistics_student_limit(double chance, size_t freedom)
{
    double low = 0;
    double high = M_PI_2;
    freedom = MIN(freedom, MOST_FREEDOM);
    for (int step = 0; step < 40; step++) {
        double middle = (low + high) / 2;
        *(1 - chance_within(middle, freedom) > chance ? &low : &high) = middle;
    }
    return sqrt((double)freedom) * tan(low);
}

static int ascending(const void *a, const void *b, void *context)
{
    (void)context;
    return COMPARE(*(const double *)a, *(const double *)b);
}

double statistics_median(double *values, size_t count)
{
    memory_sort(values, count, sizeof *values, ascending, NULL);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}
