using System.Diagnostics;

namespace Cunning.Tests;

internal static class LabTests
{
    private const string Request = """
        {"seed":7,"seats":[{"brain":"a","options":{}},{"brain":"b","options":{"skill":0.5},"file":"b.asl"}],
        "rules":{"alarm.range":[8,9]},"files":{"b.asl":"!go."}}
        """;

    public static void AllOfARequestArrivesAndAllOfAnAnswerLeaves()
    {
        var program = $"\"{typeof(LabTests).Assembly.Location}\" serve";
        var start = Type.GetType("Mono.Runtime") is null
            ? new ProcessStartInfo("dotnet", $"exec --runtimeconfig net8.runtimeconfig.json {program}")
            : new ProcessStartInfo("mono", program);
        (start.UseShellExecute, start.RedirectStandardInput, start.RedirectStandardOutput) = (false, true, true);
        using var game = Process.Start(start);
        game.StandardInput.WriteLine(Request.Replace("\n", ""));
        game.StandardInput.Close();
        var printed = game.StandardOutput.ReadToEnd();
        Contains("a  b.asl b.asl !go.\n", printed);
        foreach (var part in "'winner':null 'scores':[7.0,0.5] 'seconds':2.5 'range':9.0 'failed':1 'error':'lost'".Split(' '))
            Contains(part.Replace('\'', '"'), printed);
    }

    /// <summary>The game that the test above starts.</summary>
    internal static int Serve()
    {
        Lab.Serve(request =>
        {
            var (first, second, file) = (request.Seats[0], request.Seats[1], request.Files.Single());
            Console.WriteLine($"{first.Brain} {first.File} {second.File} {file.Name} {file.Text}");
            return new LabAnswer(null, request.Seed, second.Options["skill"])
            {
                Seconds = 2.5,
                Measures = { ["range"] = request.Rules["alarm.range"].Items[1].Number },
                Forfeit = (1, "lost"),
            };
        });
        return 0;
    }
}
