using System.Reflection;

namespace Cunning.Tests;

/// <summary>Runs every public static method of the classes whose names end with "Tests". Run it in bindings/csharp.</summary>
internal static class Program
{
    private static int Main(string[] arguments)
    {
        if (arguments is ["serve"]) return LabTests.Serve();
        var tests = typeof(Program).Assembly.GetTypes()
            .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
            .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
            .ToArray();
        var failures = 0;
        foreach (var test in tests)
        {
            try
            {
                test.Invoke(null, null);
            }
            catch (TargetInvocationException failure)
            {
                failures++;
                Console.WriteLine($"FAILED {test.DeclaringType.Name}.{test.Name}: {failure.InnerException}");
            }
        }
        Console.WriteLine($"{tests.Length - failures} of {tests.Length} tests passed");
        return failures > 0 || tests.Length == 0 ? 1 : 0;
    }
}
