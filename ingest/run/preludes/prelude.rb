FILE_PATH = ENV["FILE_PATH"];
FILE_CONTENT = File.binread(ENV["FILE_CONTENT_FROM"]).force_encoding("UTF-8").scrub;
