@echo off
rem The command line of the installed app, on Windows.
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\..\Separatrix.exe" "%~dp0..\app\dist\cli.js" %*
exit /b %errorlevel%
