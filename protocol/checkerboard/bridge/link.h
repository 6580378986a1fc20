/* Lines of UTF-8 to and from the engine, over a loopback socket.

   The link has no thread of its own: it moves only inside link_wait. Every function but link_init and
   link_close needs the lock. */
#pragma once

#include "launch.h"

#define RESTART "The next move starts it again."
#define STOPPED "the engine has stopped. " RESTART
#define SILENT "the engine does not answer. " RESTART

typedef enum { LINK_DOWN, LINK_STARTING, LINK_UP } LinkState;
typedef void LineHandler(char *line);

void link_init(HMODULE library, LineHandler *handler);
void link_close(void);
void link_lock(void);
void link_unlock(void);

LinkState link_state(void);

/* Starts the engine, unless it is running. */
void link_start(void);

/* Takes in what has arrived, and notices an engine that has died. */
void link_poll(void);

/* The same after a short wait, during which the lock is free. Gives up an engine that stays silent. */
void link_wait(void);

void link_send(const char *text);
unsigned link_silence_ms(void);

/* Ends the engine. link_error gives the latest reason. */
void link_fail(const char *reason);
const char *link_error(void);
