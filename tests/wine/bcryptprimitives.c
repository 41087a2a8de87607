// What Wine 8 lacks of Windows 10, for scripts/check-windows. The programs are run unchanged.
//
// Every Rust program imports this DLL, so it is also the place to stand between one and Winsock.

#include <winsock2.h>
#include <windows.h>
#include <ntsecapi.h>
#include <ws2tcpip.h>

// IP_RECVECN and IPV6_RECVECN, which MinGW's headers lack.
#define RECVECN 50

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *bytes, SIZE_T count) {
    return RtlGenRandom(bytes, count);
}

// Wine refuses to report marks of congestion, and quinn-udp then gives up the socket.
static int WSAAPI set_option(SOCKET socket, int level, int name, const char *value, int size) {
    if ((level == IPPROTO_IP || level == IPPROTO_IPV6) && name == RECVECN) return 0;
    return setsockopt(socket, level, name, value, size);
}

// quinn-udp asks this of an IPv4 socket too, and does not use the answer. Windows gives one.
static int WSAAPI get_option(SOCKET socket, int level, int name, char *value, int *size) {
    int outcome = getsockopt(socket, level, name, value, size);
    return level == IPPROTO_IPV6 && name == IPV6_V6ONLY ? 0 : outcome;
}

// Points the program's imports of a function of Winsock at another function.
static void redirect(const char *name, void *replacement) {
    void *original = GetProcAddress(GetModuleHandleA("ws2_32.dll"), name);
    BYTE *program = (BYTE *)GetModuleHandleA(NULL);
    IMAGE_NT_HEADERS *headers = (void *)(program + ((IMAGE_DOS_HEADER *)program)->e_lfanew);
    DWORD imports = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    for (IMAGE_IMPORT_DESCRIPTOR *dll = (void *)(program + imports); dll->Name; dll++) {
        for (void **slot = (void *)(program + dll->FirstThunk); *slot; slot++) {
            if (*slot != original) continue;
            DWORD protection;
            VirtualProtect(slot, sizeof *slot, PAGE_READWRITE, &protection);
            *slot = replacement;
            VirtualProtect(slot, sizeof *slot, protection, &protection);
        }
    }
}

BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void *reserved) {
    if (reason == DLL_PROCESS_ATTACH) {
        redirect("setsockopt", set_option);
        redirect("getsockopt", get_option);
    }
    return TRUE;
}
