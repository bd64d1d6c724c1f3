FILE_PATH <- Sys.getenv("FILE_PATH");
FILE_CONTENT <- local({
  from <- Sys.getenv("FILE_CONTENT_FROM");
  connection <- file(from, "rb", raw = TRUE);
  bytes <- readBin(connection, "raw", file.size(from));
  close(connection);
  iconv(rawToChar(bytes[bytes != 0]), "UTF-8", "UTF-8", sub = "?")
});
