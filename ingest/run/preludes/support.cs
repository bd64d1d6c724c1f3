
static class ContextModeFile
{
    public static readonly string FILE_PATH = System.Environment.GetEnvironmentVariable("FILE_PATH") ?? "";
    public static readonly string FILE_CONTENT =
        System.IO.File.ReadAllText(System.Environment.GetEnvironmentVariable("FILE_CONTENT_FROM") ?? "/dev/null");
}
