using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;

namespace Cunning.Tests;

/// <summary>Holds all that the package repeats of the C header to that header.</summary>
internal static class HeaderTests
{
    private const BindingFlags All = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance;

    private static readonly string Header = Regex.Replace(File.ReadAllText("../c/include/cunning.h"), "(//|#).*", "");
    private static readonly Type[] Types = typeof(Runtime).Assembly.GetTypes();

    private static readonly Dictionary<string, string> Renamed = new()
    {
        ["CunningAction"] = "CrowdAction",
        ["CunningType"] = "ValueKind",
        ["CunningOrder"] = "OrderKind",
    };

    public static void EveryStructHasTheHeadersLayout()
    {
        foreach (var match in Matches(@"typedef struct (\w+) \{([^}]*)\}"))
        {
            var (name, type) = (match.Groups[1].Value, Find(match.Groups[1].Value));
            var (fields, size) = Layout(name);
            var actual = type.GetFields(All).Select(field =>
                (Plain(field.Name), (int)Marshal.OffsetOf(type, field.Name), Marshal.SizeOf(Underlying(field.FieldType))));
            Sequence(actual, [.. fields]);
            Equal((name, size), (name, Marshal.SizeOf(type)));
        }
    }

    public static void EveryEnumHasTheHeadersMembers()
    {
        foreach (var match in Matches(@"enum (\w+)[^{;]*\{([^}]*)\}"))
        {
            var type = Find(match.Groups[1].Value);
            var members = Regex.Matches(match.Groups[2].Value, @"CUNNING_(\w+)").Select((it, i) => (Plain(it.Groups[1].Value), i));
            Sequence(Enum.GetValues(type).Cast<Enum>().Select(it => (Plain(it.ToString()), Convert.ToInt32(it, null))), [.. members]);
        }
    }

    public static void EveryFunctionHasTheHeadersParameters()
    {
        var declared = Matches(@"(?m)^(\w[^(\n]*?)(cunning_\w+)\(([^)]*)\);").Select(match =>
        {
            var parameters = match.Groups[3].Value.Split(',').Where(it => it != "void").Select(Declaration);
            return Spell(match.Groups[2].Value, Passed(match.Groups[1].Value), parameters.Select(it => (it.Name, Passed(it.Type))));
        });
        var imported = Find("Native").GetMethods(BindingFlags.Public | BindingFlags.Static).Select(method =>
            Spell(method.Name, Passed(method.ReturnType), method.GetParameters().Select(it => (Plain(it.Name), Passed(it.ParameterType)))));
        Sequence(imported.Except(declared).Concat(declared.Except(imported)));
    }

    public static void ThePackagesHaveTheLibrarysVersion()
    {
        Equal(Runtime.Version, typeof(Runtime).Assembly.GetName().Version.ToString(3));
        Contains($"\"version\": \"{Runtime.Version}\"", File.ReadAllText("unity/package.json"));
    }

    private static Match[] Matches(string pattern) =>
        Regex.Matches(Header, pattern).ToArray() is { Length: > 0 } all ? all : throw new InvalidOperationException($"no {pattern}");

    private static Type Find(string name) =>
        Types.SingleOrDefault(type => type.Name == Renamed.GetValueOrDefault(name, name))
        ?? Types.Single(type => "Cunning" + type.Name == name);

    private static string Plain(string name) => name.Replace("_", "").ToLowerInvariant();

    private static string Spell(string name, string result, IEnumerable<(string, string)> parameters) =>
        $"{result} {name}{string.Concat(parameters)}";

    private static Type Underlying(Type type) => type.IsPointer ? typeof(IntPtr) : type.IsEnum ? type.GetEnumUnderlyingType() : type;

    // A float and an integer of one size go in different registers.
    private static string Passed(Type type) => $"{Marshal.SizeOf(Underlying(type))}{type == typeof(float) || type == typeof(double)}";

    private static string Passed(string type) => $"{Measure(type).Size}{type.Trim() is "float" or "double"}";

    private static (string Type, string Name, int Count) Declaration(string text)
    {
        var parts = Regex.Match(text, @"^\s*(.*?)(\w+)(?:\[(\d+)\])?$").Groups;
        return (parts[1].Value, Plain(parts[2].Value), parts[3].Success ? int.Parse(parts[3].Value, null) : 1);
    }

    private static (int Size, int Alignment) Measure(string type)
    {
        var name = Regex.Replace(type, @"\b(struct|enum) ", "").Trim();
        if (name.Contains('*') || Header.Contains($"(*{name})")) return (IntPtr.Size, IntPtr.Size);
        if (Header.Contains($"typedef struct {name} ")) return (Layout(name).Size, 8);
        var size = name switch
        {
            "bool" => 1,
            "uint16_t" => 2,
            "uint32_t" or "int32_t" or "float" => 4,
            "uint64_t" or "double" => 8,
            _ when Regex.IsMatch(Header, $@"(enum|typedef uint32_t) {name}\b") => 4,
            _ => throw new InvalidOperationException($"`{name}` has no known size"),
        };
        return (size, size);
    }

    private static (List<(string, int, int)> Fields, int Size) Layout(string name)
    {
        static int RoundUp(int offset, int to) => (offset + to - 1) / to * to;
        var (fields, end, widest) = (new List<(string, int, int)>(), 0, 1);
        foreach (var text in Matches($@"typedef struct {name} \{{([^}}]*);\s*\}}")[0].Groups[1].Value.Split(';'))
        {
            var (type, field, count) = Declaration(text);
            var (size, alignment) = Measure(type);
            fields.Add((field, RoundUp(end, alignment), size * count));
            (end, widest) = (RoundUp(end, alignment) + size * count, Math.Max(widest, alignment));
        }
        return (fields, RoundUp(end, widest));
    }
}
