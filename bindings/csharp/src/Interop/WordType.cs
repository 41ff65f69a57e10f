namespace Cunning.Interop;

/// <summary>How one C# type is spelt in a signature, read from an argument, and written as a result, with no boxing.</summary>
internal abstract unsafe class WordType<T>
{
    private static WordType<T>? known;

    public abstract string Spelling { get; }

    public static WordType<T> Get() => known ??= (WordType<T>)Create();

    public abstract T Take(CunningValue* argument);

    /// <summary>The library has already given <paramref name="result"/> the declared type.</summary>
    public abstract void Give(T value, CunningValue* result);

    private static object Create() =>
        typeof(T) == typeof(double) ? new DoubleType()
        : typeof(T) == typeof(float) ? new FloatType()
        : typeof(T) == typeof(int) ? new IntType()
        : typeof(T) == typeof(bool) ? new BoolType()
        : typeof(T) == typeof(string) ? new StringType()
        : typeof(T) == typeof(Vector3) ? new VectorType()
        : typeof(T) == typeof(Handle) ? new HandleType()
        : typeof(T).IsEnum ? new EnumType<T>()
        : throw new ArgumentException(
            $"A word cannot take or give {typeof(T)}. Use double, float, int, bool, string, an enum, "
            + "System.Numerics.Vector3 or Cunning.Handle.");
}

internal sealed unsafe class DoubleType : WordType<double>
{
    public override string Spelling => "number";
    public override double Take(CunningValue* argument) => argument->Number;
    public override void Give(double value, CunningValue* result) => result->Number = value;
}

internal sealed unsafe class FloatType : WordType<float>
{
    public override string Spelling => "number";
    public override float Take(CunningValue* argument) => (float)argument->Number;
    public override void Give(float value, CunningValue* result) => result->Number = value;
}

internal sealed unsafe class IntType : WordType<int>
{
    public override string Spelling => "number";
    public override int Take(CunningValue* argument) => checked((int)argument->Number);
    public override void Give(int value, CunningValue* result) => result->Number = value;
}

internal sealed unsafe class BoolType : WordType<bool>
{
    public override string Spelling => "boolean";
    public override bool Take(CunningValue* argument) => argument->Boolean != 0;
    public override void Give(bool value, CunningValue* result) => result->Boolean = value ? (byte)1 : (byte)0;
}

internal sealed unsafe class VectorType : WordType<Vector3>
{
    public override string Spelling => "vector";
    public override Vector3 Take(CunningValue* argument) => argument->Vector;
    public override void Give(Vector3 value, CunningValue* result) => result->Vector = value;
}

internal sealed unsafe class HandleType : WordType<Handle>
{
    public override string Spelling => "handle";
    public override Handle Take(CunningValue* argument) => argument->Handle;
    public override void Give(Handle value, CunningValue* result) => result->Handle = value;
}

internal sealed unsafe class StringType : WordType<string>
{
    public override string Spelling => "string";
    public override string Take(CunningValue* argument) => Read.Lasting(argument->Text);
    public override void Give(string value, CunningValue* result) => Answer(value);

    /// <summary>The library copies this at once, whereas text in a result would have to outlive the callback.</summary>
    public static void Answer(string result)
    {
        using var scratch = new Scratch();
        var value = new CunningValue { Type = ValueKind.Text, Text = scratch.Text(result, nameof(result)) };
        Native.cunning_answer(&value, 1).Check();
    }
}

/// <summary>A choice of strings, such as <c>'walk' | 'run'</c>.</summary>
internal sealed unsafe class EnumType<T> : WordType<T>
{
    private readonly string[] names = Array.ConvertAll(Enum.GetNames(typeof(T)), Signatures.CamelCase);
    private readonly T[] members = (T[])Enum.GetValues(typeof(T));

    public override string Spelling => Signatures.Choices(names);

    public override T Take(CunningValue* argument)
    {
        var name = Read.Lasting(argument->Text);
        for (var i = 0; i < names.Length; i++)
            if (names[i] == name) return members[i];
        throw new ArgumentException($"'{name}' is not one of {Spelling}.");
    }

    public override void Give(T value, CunningValue* result)
    {
        for (var i = 0; i < members.Length; i++)
        {
            if (!EqualityComparer<T>.Default.Equals(members[i], value)) continue;
            StringType.Answer(names[i]);
            return;
        }
        throw new ArgumentException($"{value} is not a member of {typeof(T)}.");
    }
}
