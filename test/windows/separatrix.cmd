@"%NODE%" "%ENTRY%" %*
