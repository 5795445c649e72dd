// SPDX-License-Identifier: MIT
/* Print a clock log's notes, as text or as JSON. */
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "dump-notes.h"

#define UUID_SIZE sizeof("01234567-0123-0123-0123-0123456789ab")

void dump_print_name(FILE *out, const char *name)
{
	for (; *name; name++)
		putc(isprint((unsigned char)*name) ? *name : '?', out);
}

/* Write the boot id as /proc does. Returns @text. */
static char *format_boot_id(char text[UUID_SIZE], const uint8_t *id)
{
	char *at = text;

	for (int i = 0; i < LOG_BOOT_ID_SIZE; i++) {
		bool dash = i >= 4 && i <= 10 && i % 2 == 0;

		at += sprintf(at, "%s%02x", dash ? "-" : "", id[i]);
	}
	return text;
}

static void text_shift(const char *whose, const struct timens_offsets *shift)
{
	printf("time namespace of the %s: monotonic %+" PRId64
	       ", boottime %+" PRId64 "\n",
	       whose, shift->monotonic, shift->boottime);
}

static void text_namespace(const struct log_namespace *space)
{
	printf("time namespace: monotonic %+" PRId64 ", boottime %+" PRId64
	       ", from raw %" PRId64,
	       space->shift.monotonic, space->shift.boottime, space->first);
	if (space->last != INT64_MAX)
		printf(" to %" PRId64, space->last);
	for (size_t i = 0; i < space->pid_count; i++)
		printf("%s %d", i ? "" : ", pids", space->pids[i]);
	putchar('\n');
}

static void text_origin(const struct log_origin *origin)
{
	char id[UUID_SIZE];

	printf("\nhost: ");
	dump_print_name(stdout, origin->host);
	putchar('\n');
	if (origin->has_boot_id)
		printf("boot id: %s\n", format_boot_id(id, origin->boot_id));
	text_shift("recorder", &origin->recorder);
	if (timens_is_shifted(origin->command))
		text_shift("command", &origin->command);
	for (size_t i = 0; i < origin->namespace_count; i++)
		text_namespace(&origin->namespaces[i]);
	for (size_t i = 0; i < origin->host_count; i++) {
		if (!strcmp(origin->hosts[i], origin->host))
			continue;
		printf("other host name: ");
		dump_print_name(stdout, origin->hosts[i]);
		putchar('\n');
	}
	for (size_t i = 0; i < origin->zone_count; i++)
		printf("time zone: UTC %+d s, from realtime %" PRId64 "\n",
		       origin->zones[i].offset, origin->zones[i].from);
	if (*origin->reference) {
		printf("reference: ");
		dump_print_name(stdout, origin->reference);
		putchar('\n');
	}
	for (size_t i = 0; i < origin->serving_count; i++)
		printf("answers as the reference: raw %+" PRId64 "\n",
		       origin->serving[i]);
}

static void text_exchanges(const struct log_notes *notes)
{
	if (notes->exchange_count)
		printf("\n%-8s %16s %12s %19s %12s %19s\n", "", "sent",
		       "length", "received", "held", "epoch");
	for (size_t i = 0; i < notes->exchange_count; i++) {
		const struct exchange_note *note = &notes->exchanges[i];

		printf("exchange %16" PRId64 " %12" PRId64 " %19" PRId64
		       " %12" PRId64 " %19" PRId64 "\n",
		       note->sent, note->length, note->received, note->held,
		       note->epoch);
	}
}

void dump_notes_text(const struct log_notes *notes)
{
	if (*notes->origin.host || notes->origin.has_boot_id)
		text_origin(&notes->origin);
	if (notes->service_count)
		printf("\n%-12s %16s %19s %16s %12s\n", "time service", "raw",
		       "realtime", "utc - realtime", "error");
	for (size_t i = 0; i < notes->service_count; i++) {
		const struct service_note *note = &notes->service[i];

		printf("%-12s %16" PRId64 " %19" PRId64,
		       service_source_name(note), note->raw, note->realtime);
		if (note->bounded)
			printf(" %+16" PRId64 " %12" PRId64 "\n", note->offset,
			       note->error);
		else if (note->vetted)
			puts("  synchronised, but states no error");
		else
			puts("  not synchronised, or no answer");
	}
	text_exchanges(notes);
}

static void json_shift(struct json_writer *json, const char *key,
		       const struct timens_offsets *shift)
{
	json_put_object(json, key, JSON_INLINE);
	json_put_signed(json, "monotonic", shift->monotonic);
	json_put_signed(json, "boottime", shift->boottime);
	json_close(json);
}

static void json_namespace(struct json_writer *json,
			   const struct log_namespace *space)
{
	json_put_object(json, NULL, JSON_INLINE);
	json_shift(json, "offsets", &space->shift);
	json_put_signed(json, "first", space->first);
	if (space->last == INT64_MAX)
		json_put_null(json, "last");
	else
		json_put_signed(json, "last", space->last);
	json_put_array(json, "pids", JSON_INLINE);
	for (size_t i = 0; i < space->pid_count; i++)
		json_put_signed(json, NULL, space->pids[i]);
	json_close(json);
	json_close(json);
}

static void json_lists(struct json_writer *json,
		       const struct log_origin *origin)
{
	json_put_array(json, "hosts", JSON_INLINE);
	for (size_t i = 0; i < origin->host_count; i++)
		json_put_string(json, NULL, origin->hosts[i]);
	json_close(json);
	json_put_array(json, "zones", JSON_INLINE);
	for (size_t i = 0; i < origin->zone_count; i++) {
		json_put_object(json, NULL, JSON_INLINE);
		json_put_signed(json, "from", origin->zones[i].from);
		json_put_signed(json, "offset", origin->zones[i].offset);
		json_close(json);
	}
	json_close(json);
	json_put_array(json, "namespaces", JSON_INLINE);
	for (size_t i = 0; i < origin->namespace_count; i++)
		json_namespace(json, &origin->namespaces[i]);
	json_close(json);
}

static void json_origin(struct json_writer *json,
			const struct log_origin *origin)
{
	char id[UUID_SIZE];

	json_put_object(json, "origin", JSON_INLINE);
	json_put_string(json, "host", origin->host);
	if (origin->has_boot_id)
		json_put_string(json, "boot_id",
				format_boot_id(id, origin->boot_id));
	else
		json_put_null(json, "boot_id");
	json_shift(json, "recorder_offsets", &origin->recorder);
	json_shift(json, "command_offsets", &origin->command);
	json_lists(json, origin);
	if (*origin->reference) {
		json_put_string(json, "reference", origin->reference);
		json_put_array(json, "serving", JSON_INLINE);
		for (size_t i = 0; i < origin->serving_count; i++)
			json_put_signed(json, NULL, origin->serving[i]);
		json_close(json);
	}
	json_close(json);
}

static void json_service(struct json_writer *json,
			 const struct service_note *note)
{
	json_put_object(json, NULL, JSON_INLINE);
	json_put_string(json, "source", service_source_name(note));
	json_put_signed(json, "raw", note->raw);
	json_put_signed(json, "realtime", note->realtime);
	if (note->bounded) {
		json_put_signed(json, "correction", note->offset);
		json_put_signed(json, "error", note->error);
	} else {
		json_put_null(json, "correction");
		json_put_null(json, "error");
	}
	json_close(json);
}

static void json_exchanges(struct json_writer *json,
			   const struct log_notes *notes)
{
	json_put_array(json, "exchanges", JSON_ROWS);
	for (size_t i = 0; i < notes->exchange_count; i++) {
		const struct exchange_note *note = &notes->exchanges[i];

		json_put_object(json, NULL, JSON_INLINE);
		json_put_signed(json, "sent", note->sent);
		json_put_signed(json, "length", note->length);
		json_put_signed(json, "received", note->received);
		json_put_signed(json, "held", note->held);
		json_put_signed(json, "epoch", note->epoch);
		json_close(json);
	}
	json_close(json);
}

void dump_notes_json(struct json_writer *json, const struct log_notes *notes)
{
	if (*notes->origin.host || notes->origin.has_boot_id)
		json_origin(json, &notes->origin);
	if (notes->exchange_count || *notes->origin.reference)
		json_exchanges(json, notes);
	if (!notes->service_count)
		return;
	json_put_array(json, "time_service", JSON_ROWS);
	for (size_t i = 0; i < notes->service_count; i++)
		json_service(json, &notes->service[i]);
	json_close(json);
}
