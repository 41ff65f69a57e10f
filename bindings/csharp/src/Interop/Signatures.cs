namespace Cunning.Interop;

/// <summary>Writes the signatures that the library reads.</summary>
internal static class Signatures
{
    public static string CamelCase(string name) => char.ToLowerInvariant(name[0]) + name[1..];

    public static string Choices(IEnumerable<string> names) => string.Join(" | ", names.Select(name => $"'{name}'"));

    /// <summary>Such as <c>walkTo(place: vector)</c>. The types are those of the function's last parameters.</summary>
    public static string Call(string name, Delegate function, params string[] types)
    {
        _ = name ?? throw new ArgumentNullException(nameof(name));
        _ = function ?? throw new ArgumentNullException(nameof(function));
        var names = function.Method.GetParameters().Select(parameter => parameter.Name).TakeLast(types.Length).ToArray();
        // Discards, and methods that are made at run time, have no names of their own.
        var areNamed = !names.Any(string.IsNullOrEmpty) && names.Distinct().Count() == types.Length;
        var parameters = types.Select((type, i) => $"{(areNamed ? names[i] : $"argument{i + 1}")}: {type}");
        return $"{name}({string.Join(", ", parameters)})";
    }
}
