// SPDX-License-Identifier: GPL-2.0-only
/* Seeded properties of the formats, on generated traces. */
#include <inttypes.h>
#include <time.h>

#include <kselftest.h>

#include "input/format.h"
#include "generate.h"
#include "harness.h"

#define SEEDS 100
#define SECOND 1000000000ULL

static const char *const formats[LAYOUT_COUNT] = {
	"plain", "plain", "ftrace", "perf", "chrome", "chrome", "chrome",
};

static const char *const names[LAYOUT_COUNT] = {
	"nanoseconds",		 "seconds",	     "ftrace", "perf", "JSON",
	"JSON with a late base", "JSON on one line",
};

static struct block make(const struct recipe *recipe)
{
	struct block text;
	FILE *out = open_memstream(&text.data, &text.size);

	generate(out, recipe);
	fclose(out);
	return text;
}

static bool only_warns_of_base(struct block messages)
{
	return strstr(messages.data, "viewers ignore the base") &&
	       strchr(messages.data, '\n') == messages.data + messages.size - 1;
}

/* Whether @trial turns @input into @expected, with nothing else to say. */
static bool gives(const struct trial *trial, struct block input,
		  struct block expected)
{
	struct outcome got = trial_run(trial, input.data, input.size);
	struct outcome wanted = { 0, expected, { "", 0 } };
	bool same;

	if (only_warns_of_base(got.messages))
		wanted.messages = got.messages;
	same = outcome_equal(&got, &wanted);
	if (!same)
		ksft_print_msg("status %d: %s\n", got.status,
			       got.messages.data);
	outcome_free(&got);
	return same;
}

static struct recipe random_recipe(enum layout layout, uint64_t *random)
{
	uint64_t limit = 1ULL << 60 >> random_u64(random) % 28;
	uint64_t start = SECOND + random_u64(random) % limit;

	return (struct recipe){ layout,
				200,
				random_u64(random),
				start,
				random_u64(random) % start,
				true };
}

/* The generator knows where the timestamps are, so it is the oracle. */
static bool there_and_back(enum layout layout, uint64_t random)
{
	struct recipe recipe = random_recipe(layout, &random);
	uint64_t offset = random_u64(&random) % (1ULL << 61);
	struct trial trial = { .timeline = { { "realtime", "tai" },
					     (int64_t)offset,
					     .skew = 0 } };
	struct block here = make(&recipe), there;
	bool ok;

	recipe.start += offset;
	there = make(&recipe);
	ok = gives(&trial, here, there);
	trial.timeline.offset = -trial.timeline.offset;
	trial.input.format = format_find(formats[layout]);
	ok &= gives(&trial, there, here);
	free(here.data);
	free(there.data);
	return ok;
}

static bool any_chunking(enum layout layout, uint64_t random)
{
	struct recipe recipe = random_recipe(layout, &random);
	struct trial trial = {
		.timeline = { { "realtime", "raw" }, -12345, .skew = 11 }
	};
	struct block input;
	struct outcome whole;
	bool ok = true;

	recipe.events = 20;
	input = make(&recipe);
	/* A refusal must name the same line too. */
	if (random & 1)
		input.data[random_u64(&random) % input.size] = '"';
	whole = trial_run(&trial, input.data, input.size);
	for (trial.chunk = 1; trial.chunk <= 64; trial.chunk++) {
		struct outcome pieces;

		trial.seed = trial.chunk > 32 ? random_u64(&random) : 0;
		pieces = trial_run(&trial, input.data, input.size);
		ok &= outcome_equal(&whole, &pieces);
		outcome_free(&pieces);
	}
	outcome_free(&whole);
	free(input.data);
	return ok;
}

/* The timestamp that comes next in a trace with no awkward text. */
static bool next_stamp(const char **p, enum layout layout, int64_t *value)
{
	const char *before = layout >= LAYOUT_CHROME ? "\"ts\": " :
			     layout == LAYOUT_FTRACE ? "d..2.   " :
			     layout == LAYOUT_PERF   ? "]   " :
						       "\n";
	const char *start = strstr(*p, before);

	if (!start)
		return false;
	start += strlen(before);
	*p = start + strspn(start, "-0123456789.");
	return !decimal_parse(start, *p,
			      layout >= LAYOUT_CHROME ? 3 :
			      layout		      ? 9 :
							0,
			      value);
}

/* On a slope, at each precision, and across zero. */
static bool order_kept(enum layout layout, uint64_t random)
{
	struct recipe recipe = { layout, 200, random, .start = SECOND };
	struct trial trial = { { { "raw", "nsys" }, -1003000000, .skew = 11 },
			       .coarse = (int)(random % 3) * 3 };
	struct block input = make(&recipe);
	struct outcome got = trial_run(&trial, input.data, input.size);
	int64_t last = INT64_MIN, value;
	const char *p = got.output.data;
	size_t count = 0;

	for (; next_stamp(&p, layout, &value) && value >= last; count++)
		last = value;
	outcome_free(&got);
	free(input.data);
	return count >= recipe.events - 1 && last > 0;
}

static uint64_t cpu_cost(const struct trial *trial, struct block input)
{
	uint64_t least = UINT64_MAX;

	for (int i = 0; i < 3; i++) {
		uint64_t cost = clock();
		struct outcome got = trial_run(trial, input.data, input.size);

		cost = clock() - cost;
		if (got.status)
			ksft_exit_fail_msg("%s", got.messages.data);
		outcome_free(&got);
		least = cost < least ? cost : least;
	}
	free(input.data);
	return least;
}

/* By CPU time, which load leaves alone. A quadratic cost would be 100 times. */
static bool is_linear(size_t chunk, struct block small, struct block large)
{
	const struct trial trial = { { { "raw", "tai" }, 1, .skew = 0 },
				     .chunk = chunk };

	return cpu_cost(&trial, large) < 45 * cpu_cost(&trial, small);
}

static bool linear_in_events(enum layout layout)
{
	struct recipe small = { layout, 4000, 1, .start = SECOND },
		      large = small;

	large.events *= 10;
	return is_linear(0, make(&small), make(&large));
}

static struct block padded(const char *head, int width, const char *tail)
{
	struct block text;

	text.size = asprintf(&text.data, "%s%*s%s", head, width, "", tail);
	return text;
}

static bool linear_in_length(const char *head, const char *tail)
{
	return is_linear(1, padded(head, 100000, tail),
			 padded(head, 1000000, tail));
}

static bool decimals_match_libc(uint64_t random)
{
	for (int i = 0; i < 200000; i++) {
		uint64_t near = decimal_power(i % 19) + i % 3 - 1;
		uint64_t size = i % 7 ? random_u64(&random) >> (1 + i % 63) :
					near;
		int64_t value = i & 8 ? -(int64_t)size : (int64_t)size, back;
		int decimals = i / 16 % 10;
		uint64_t unit = decimal_power(decimals);
		char got[DECIMAL_MAX], libc[64];
		size_t length = decimal_print(got, value, decimals);

		snprintf(libc, sizeof(libc), "%s%" PRIu64 "%s%.*" PRIu64,
			 value < 0 ? "-" : "", size / unit, decimals ? "." : "",
			 decimals, size % unit);
		if (length != strlen(libc) || memcmp(got, libc, length) != 0 ||
		    decimal_parse(got, got + length, decimals, &back) ||
		    back != value)
			return false;
	}
	return true;
}

static void check_seeds(const char *what, enum layout layout,
			bool (*property)(enum layout layout, uint64_t random))
{
	uint64_t seed = 1;

	while (seed <= SEEDS && property(layout, seed * 0x9e3779b97f4a7c15))
		seed++;
	if (seed <= SEEDS)
		ksft_print_msg("failed with seed %" PRIu64 "\n", seed);
	ksft_test_result(seed > SEEDS, "%s: %s\n", names[layout], what);
}

int main(void)
{
	ksft_print_header();
	ksft_set_plan(4 * LAYOUT_COUNT + 3);
	for (int layout = 0; layout < LAYOUT_COUNT; layout++) {
		check_seeds("there and back", layout, there_and_back);
		check_seeds("any chunking", layout, any_chunking);
		check_seeds("order kept", layout, order_kept);
		ksft_test_result(linear_in_events(layout),
				 "%s: linear in events\n", names[layout]);
	}
	ksft_test_result(linear_in_length("1.5 ", "\n"),
			 "linear in a line's length, read in crumbs\n");
	ksft_test_result(linear_in_length("[{\"ts\":1,\"name\":\"", "\"}]"),
			 "linear in a string's length, read in crumbs\n");
	ksft_test_result(decimals_match_libc(1), "decimals match libc's\n");
	ksft_finished();
}
