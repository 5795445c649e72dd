// SPDX-License-Identifier: GPL-2.0-only
/* The chrono clock beside rawclock_now(). The script run describes the output. */
#include <cstdio>

#include <rawclock.hpp>

#define ROUNDS 201
#define CALLS 20000

template <typename Read> static double measure(Read read)
{
	const auto start = std::chrono::steady_clock::now();

	for (int i = 0; i < CALLS; i++)
		__asm__ volatile("" : : "r"(read()));
	return std::chrono::duration<double, std::nano>(
		       std::chrono::steady_clock::now() - start)
		       .count() /
	       CALLS;
}

int main()
try {
	const rawclockxx::handle handle;
	const struct rawclock *clock = handle.get();

	for (int round = 0; round < ROUNDS; round++)
		std::printf("%f %f\n", measure([] {
				    return rawclockxx::raw_clock::now()
					    .time_since_epoch()
					    .count();
			    }),
			    measure([clock] { return rawclock_now(clock); }));
} catch (const std::exception &error) {
	std::fprintf(stderr, "%s\n", error.what());
	return 1;
}
