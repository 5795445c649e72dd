/* SPDX-License-Identifier: MIT */
/* The verbs. Each gets its own name as argv[0] and returns the exit status. */
#ifndef VERBS_H
#define VERBS_H

int dump_main(int argc, char **argv);
int plot_main(int argc, char **argv);
int convert_main(int argc, char **argv);
int merge_main(int argc, char **argv);

#endif /* VERBS_H */
