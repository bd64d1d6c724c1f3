package main

import "os"

var FILE_PATH = os.Getenv("FILE_PATH")
var FILE_CONTENT = func() string {
	from, given := os.LookupEnv("FILE_CONTENT_FROM")
	content, err := os.ReadFile(from)
	if given && err != nil {
		panic(err)
	}
	return string(content)
}()
