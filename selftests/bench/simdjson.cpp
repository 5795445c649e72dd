// SPDX-License-Identifier: GPL-2.0-only
// The yardstick of convert. Print how many seconds simdjson takes only to parse
// standard input, once the text is in memory and the parser has its room.
#include <cstdio>
#include <ctime>
#include <simdjson.h>

int main()
{
	simdjson::padded_string text;
	simdjson::dom::parser parser;

	if (simdjson::padded_string::load("/dev/stdin").get(text) ||
	    parser.parse(text).error())
		return 1;

	const std::clock_t start = std::clock();

	if (parser.parse(text).error())
		return 1;
	std::fprintf(stderr, "%f\n",
		     static_cast<double>(std::clock() - start) /
			     CLOCKS_PER_SEC);
	return 0;
}
