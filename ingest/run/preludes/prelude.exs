file_path = System.get_env("FILE_PATH");
file_content = File.read!(System.get_env("FILE_CONTENT_FROM"));
_ = {file_path, file_content};
