<?php
if (getenv("FILE_CONTENT_FROM")) {
    ini_set("memory_limit", "-1");
    define("FILE_PATH", $FILE_PATH = getenv("FILE_PATH"));
    define("FILE_CONTENT", $FILE_CONTENT = file_get_contents(getenv("FILE_CONTENT_FROM")));
}
