// Prints the IDs of the Node processes that a process has started. Wine has no tool that does.
#include <windows.h>
// It needs the types of the header above.
#include <tlhelp32.h>

#include <cstdio>
#include <cstdlib>

int main(int, char** arguments) {
  const DWORD parent = std::strtoul(arguments[1], nullptr, 10);
  const HANDLE processes = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
  PROCESSENTRY32 entry{.dwSize = sizeof entry};
  for (BOOL found = Process32First(processes, &entry); found; found = Process32Next(processes, &entry)) {
    if (entry.th32ParentProcessID == parent && lstrcmpi(entry.szExeFile, "node.exe") == 0)
      std::printf("%lu\n", entry.th32ProcessID);
  }
}
