/* From the words of a command line to the command that they name. */
#ifndef PROF_DISPATCH_H
#define PROF_DISPATCH_H

/* The whole program. Returns its exit status. */
int dispatch_main(char **arguments);

#endif
