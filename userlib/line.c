// SPDX-License-Identifier: MIT
/* Convert between counter values and raw time, with a copy of a line. */
#include <errno.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "handle.h"
#include "line.h"

static struct rawclock_fold fold_of(const struct rawclock_line *line)
{
	struct rawclock_fold fold;

	rawclock_fold_line(&fold, line->cycles, line->ns, line->frac,
			   line->mult, line->shift);
	return fold;
}

int rawclock_line_check(const struct rawclock_line *line)
{
	if (!rawclock_slope_is_sane(line->mult, line->shift, line->frac))
		return -EDOM;
	return 0;
}

uint64_t rawclock_line_to_ns(const struct rawclock_line *line, uint64_t cycles)
{
	struct rawclock_fold fold = fold_of(line);

	return rawclock_fold_at(&fold, cycles);
}

uint64_t rawclock_line_to_cycles(const struct rawclock_line *line, uint64_t ns)
{
	/* What cycles * mult must reach. No term is above 2^96. */
	__int128 goal =
		((__int128)ns - line->ns) * ((__int128)1 << line->shift) -
		line->frac + (__int128)line->cycles * line->mult;
	unsigned __int128 cycles;

	if (goal <= 0)
		return 0;
	cycles = ((unsigned __int128)goal + line->mult - 1) / line->mult;
	return cycles > UINT64_MAX ? UINT64_MAX : (uint64_t)cycles;
}

void rawclock_line_to_cycles_array(const struct rawclock_line *line,
				   const uint64_t *ns, uint64_t *cycles,
				   size_t count)
{
	for (size_t i = 0; i < count; i++)
		cycles[i] = rawclock_line_to_cycles(line, ns[i]);
}

void rawclock_line_to_ns_scalar(const struct rawclock_line *line,
				const uint64_t *cycles, uint64_t *ns,
				size_t count)
{
	struct rawclock_fold fold = fold_of(line);

	for (size_t i = 0; i < count; i++)
		ns[i] = rawclock_fold_at(&fold, cycles[i]);
}

#ifdef __x86_64__

#define AVX2 __attribute__((target("avx2")))
#define LANES 4

/* rawclock_fold_at() on four values; @whole says that rate >> 32 is not 0. */
AVX2 RAWCLOCK_HOT void fold_lanes(const struct rawclock_fold *fold, bool whole,
				  const uint64_t *cycles, uint64_t *ns)
{
	__m256i rate = _mm256_set1_epi64x((long long)fold->rate);
	__m256i low = _mm256_loadu_si256((const __m256i_u *)cycles);
	__m256i high = _mm256_shuffle_epi32(low, _MM_SHUFFLE(3, 3, 1, 1));
	__m256i sum;

	/* _mm256_mul_epu32() takes the low halves of its operands. */
	sum = _mm256_mul_epu32(low, rate);
	sum = _mm256_add_epi64(sum, _mm256_set1_epi64x(fold->frac));
	sum = _mm256_srli_epi64(sum, 32);
	sum = _mm256_add_epi64(sum, _mm256_mul_epu32(high, rate));
	sum = _mm256_add_epi64(sum, _mm256_set1_epi64x((long long)fold->ns));
	if (whole) {
		rate = _mm256_srli_epi64(rate, 32);
		high = _mm256_slli_epi64(_mm256_mul_epu32(high, rate), 32);
		sum = _mm256_add_epi64(sum, _mm256_mul_epu32(low, rate));
		sum = _mm256_add_epi64(sum, high);
	}
	_mm256_storeu_si256((__m256i_u *)ns, sum);
}

AVX2 static void to_ns_avx2(const struct rawclock_line *line,
			    const uint64_t *cycles, uint64_t *ns, size_t count)
{
	struct rawclock_fold fold = fold_of(line);

	if (fold.rate >> 32) {
		for (size_t i = 0; i < count; i += LANES)
			fold_lanes(&fold, true, cycles + i, ns + i);
	} else {
#pragma GCC unroll 4
		for (size_t i = 0; i < count; i += LANES)
			fold_lanes(&fold, false, cycles + i, ns + i);
	}
}

/* Convert a leading run of the array, and return its length. */
static size_t to_ns_vector(const struct rawclock_line *line,
			   const uint64_t *cycles, uint64_t *ns, size_t count)
{
	if (!__builtin_cpu_supports("avx2"))
		return 0;
	count -= count % LANES;
	to_ns_avx2(line, cycles, ns, count);
	return count;
}

#else

static size_t to_ns_vector(const struct rawclock_line *line,
			   const uint64_t *cycles, uint64_t *ns, size_t count)
{
	return 0;
}

#endif

void rawclock_line_to_ns_array(const struct rawclock_line *line,
			       const uint64_t *cycles, uint64_t *ns,
			       size_t count)
{
	size_t done = to_ns_vector(line, cycles, ns, count);

	if (done < count)
		rawclock_line_to_ns_scalar(line, cycles + done, ns + done,
					   count - done);
}
