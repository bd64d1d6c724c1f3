let FILE_PATH = std::env::var("FILE_PATH").unwrap();
let FILE_CONTENT = std::fs::read(std::env::var_os("FILE_CONTENT_FROM").unwrap()).unwrap();
let FILE_CONTENT = String::from_utf8_lossy(&FILE_CONTENT).into_owned();
