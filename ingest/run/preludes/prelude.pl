our $FILE_PATH = $ENV{FILE_PATH};
our $FILE_CONTENT = do { local $/; open my $file, "<:raw", $ENV{FILE_CONTENT_FROM} or die $!; <$file> };
