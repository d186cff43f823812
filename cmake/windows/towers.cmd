@echo off
"%~dp0diecast.exe" run "%~dp0examples\towers" --watch --inspect %*
if errorlevel 1 pause
