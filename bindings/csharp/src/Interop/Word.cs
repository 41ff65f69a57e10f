namespace Cunning.Interop;

/// <summary>One declaration. A feature has a scale, and its name in place of a signature.</summary>
internal sealed unsafe class Word(Role role, string signature, string? about, Function? function)
{
    public Function? Function => function;

    public (float Least, float Most, float Weight)? Scale { get; set; }

    public void DeclareIn(uint vocabulary, IntPtr user)
    {
        using var scratch = new Scratch();
        var entry = function is null ? IntPtr.Zero : Callbacks.Word;
        var written = scratch.Text(signature, nameof(signature));
        var note = scratch.OptionalText(about, nameof(about));
        var status = Scale is var (least, most, weight)
            ? Native.cunning_declare_feature(vocabulary, written, least, most, weight, note, entry, user)
            : Native.cunning_declare(vocabulary, role, written, note, entry, user);
        status.Check();
    }
}

/// <summary>A vocabulary in the library, which is needed only until a runtime has copied it.</summary>
internal readonly unsafe struct NativeVocabulary : IDisposable
{
    public NativeVocabulary(Strictness strictness)
    {
        uint made;
        Native.cunning_vocabulary_new(strictness, &made).Check();
        Id = made;
    }

    public uint Id { get; }

    public void Dispose() => Native.cunning_vocabulary_free(Id).Check();
}
