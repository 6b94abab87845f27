/* Runs one task on the host, for reference answers. Never part of a mote's image.
 * Request, on standard input: task index, repeat count, fields. Reply, to the descriptor that
 * was standard output: fields. Fields are a count, then each one's size and bytes; numbers are
 * 16-bit words. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "task.h"

enum { MALFORMED = 2, REFUSED = 3 };

void mb_keep_alive(void) {}

static void read_bytes(void *to, size_t size) {
    if (fread(to, 1, size, stdin) != size) exit(MALFORMED);
}

static uint16_t read_word(void) {
    uint16_t word;
    read_bytes(&word, sizeof word);
    return word;
}

static void read_fields(mb_fields *fields) {
    uint16_t count = read_word();
    if (count > MB_MAX_FIELDS) exit(REFUSED);
    for (fields->count = 0; fields->count < count; fields->count++) {
        mb_field *field = &fields->field[fields->count];
        field->size = read_word();
        field->data = malloc(field->size ? field->size : 1); /* exact, for sanitizers */
        if (!field->data) exit(MALFORMED);
        read_bytes(field->data, field->size);
    }
}

static void write_fields(const mb_fields *fields, FILE *reply) {
    uint16_t count = fields->count;
    fwrite(&count, sizeof count, 1, reply);
    for (const mb_field *field = fields->field; count; count--, field++) {
        fwrite(&field->size, sizeof field->size, 1, reply);
        if (field->size) fwrite(field->data, 1, field->size, reply);
    }
}

int main(void) {
    static mb_fields input, output;
    FILE *reply = fdopen(dup(STDOUT_FILENO), "wb");
    if (!reply) return MALFORMED;
    dup2(STDERR_FILENO, STDOUT_FILENO); /* what a task prints must not spoil the reply */
    uint16_t index = read_word();
    uint16_t repeat = read_word();
    read_fields(&input);
    if (index >= mb_task_count || !mb_tasks[index].prepare(&input)) exit(REFUSED);
    for (; repeat; repeat--) mb_tasks[index].run();
    mb_tasks[index].finish(&output);
    write_fields(&output, reply);
    return fclose(reply) ? MALFORMED : 0;
}
