#include "launch.h"

#include <bcrypt.h>
#include <stdio.h>
#include <wchar.h>

enum { BRIDGE_VERSION = 1, DEFAULT_PATIENCE_SECONDS = 30, MAX_PATIENCE_SECONDS = 86400, PATH_SIZE = 2048 };

static wchar_t settings_path[PATH_SIZE], home[PATH_SIZE], ticket_path[PATH_SIZE];
static unsigned patience_seconds = DEFAULT_PATIENCE_SECONDS;
static HANDLE process, job;

static void cut_at_last(wchar_t *text, wchar_t mark) {
    wchar_t *found = wcsrchr(text, mark);
    if (found) *found = 0;
}

void launch_init(HMODULE library) {
    GetModuleFileNameW(library, home, PATH_SIZE - ARRAYSIZE(L".ini"));
    wcscpy(settings_path, home);
    cut_at_last(settings_path, L'.');
    wcscat(settings_path, L".ini");
    /* Relative paths start from CheckerBoard's folder, which is the one above the DLL's. */
    cut_at_last(home, L'\\');
    wcscat(home, L"\\..");
}

static BOOL refuse(char message[MESSAGE_SIZE], const char *problem, const wchar_t *path) {
    char name[3 * PATH_SIZE] = "";
    WideCharToMultiByte(CP_UTF8, 0, path, -1, name, sizeof name, NULL, NULL);
    snprintf(message, MESSAGE_SIZE, "%s %.300s. " REINSTALL, problem, name);
    return FALSE;
}

static BOOL read_setting(const wchar_t *key, wchar_t value[PATH_SIZE]) {
    return GetPrivateProfileStringW(L"engine", key, L"", value, PATH_SIZE, settings_path) > 0;
}

/* The ticket goes in a file in a private folder. Other users can read a command line, and Wine passes
   neither the environment nor a pipe to a native process. */
static BOOL issue_ticket(const wchar_t *folder, unsigned port, char ticket[TICKET_LENGTH]) {
    if (BCryptGenRandom(NULL, (UCHAR *)ticket, TICKET_LENGTH, BCRYPT_USE_SYSTEM_PREFERRED_RNG)) return FALSE;
    _snwprintf(ticket_path, PATH_SIZE - 1, L"%ls/%u.ticket", folder, port);
    HANDLE file = CreateFileW(ticket_path, GENERIC_WRITE, 0, NULL, CREATE_ALWAYS, FILE_ATTRIBUTE_NORMAL, NULL);
    if (file == INVALID_HANDLE_VALUE) return FALSE;
    DWORD written = 0;
    WriteFile(file, ticket, TICKET_LENGTH, &written, NULL);
    CloseHandle(file);
    return written == TICKET_LENGTH;
}

/* Windows ends a job's processes when its last handle closes, however the GUI goes. */
static void tie_to_gui(void) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {
        .BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
    job = CreateJobObjectW(NULL, NULL);
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    AssignProcessToJobObject(job, process);
}

BOOL launch_engine(unsigned port, char ticket[TICKET_LENGTH], char message[MESSAGE_SIZE]) {
    static wchar_t program[PATH_SIZE], arguments[PATH_SIZE], folder[PATH_SIZE], command[4 * PATH_SIZE];
    if (!read_setting(L"program", program) || !read_setting(L"folder", folder))
        return refuse(message, "there are no settings in", settings_path);
    read_setting(L"arguments", arguments);
    patience_seconds = GetPrivateProfileIntW(L"engine", L"patience", 0, settings_path);
    if (patience_seconds < 1 || patience_seconds > MAX_PATIENCE_SECONDS) patience_seconds = DEFAULT_PATIENCE_SECONDS;
    if (!issue_ticket(folder, port, ticket)) return refuse(message, "cannot write in", folder);

    _snwprintf(command, ARRAYSIZE(command) - 1, L"\"%ls\" %ls %d %u \"%ls\"", program, arguments, BRIDGE_VERSION,
               port, folder);
    STARTUPINFOW startup = {.cb = sizeof startup};
    PROCESS_INFORMATION started = {0};
    DWORD flags = CREATE_NO_WINDOW | CREATE_SUSPENDED;
    if (!CreateProcessW(program, command, NULL, NULL, FALSE, flags, NULL, home, &startup, &started))
        return refuse(message, "cannot start", program);
    process = started.hProcess;
    if (process) {
        tie_to_gui();
        ResumeThread(started.hThread);
        CloseHandle(started.hThread);
    }
    return TRUE;
}

unsigned launch_patience_ms(void) { return 1000 * patience_seconds; }

BOOL launch_has_exited(void) { return process && WaitForSingleObject(process, 0) == WAIT_OBJECT_0; }

void launch_withdraw_ticket(void) {
    if (ticket_path[0]) DeleteFileW(ticket_path);
    ticket_path[0] = 0;
}

void launch_kill(void) {
    launch_withdraw_ticket();
    if (process) {
        TerminateProcess(process, 1);
        CloseHandle(process);
    }
    if (job) CloseHandle(job);
    process = job = NULL;
}
