/* Starting and ending the engine's process, as the settings file beside the DLL describes it. */
#pragma once

#include <winsock2.h>
#include <windows.h>

enum { TICKET_LENGTH = 32, MESSAGE_SIZE = 500 };
#define REINSTALL "Run \"crownhead checkerboard install\" again."

void launch_init(HMODULE library);

/* Starts the engine, which is to call `port` and show `ticket`. On failure `message` says why, in UTF-8. */
BOOL launch_engine(unsigned port, char ticket[TICKET_LENGTH], char message[MESSAGE_SIZE]);

/* How long the engine may be silent before it is given up. */
unsigned launch_patience_ms(void);

/* Always false under Wine, which gives no handle to a native process. */
BOOL launch_has_exited(void);

void launch_withdraw_ticket(void);
void launch_kill(void);
