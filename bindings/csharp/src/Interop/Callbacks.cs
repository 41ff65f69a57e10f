using System.Runtime.InteropServices;

namespace Cunning.Interop;

/// <summary>The game's function behind one word.</summary>
internal unsafe delegate void Function(CunningCall* call);

/// <summary>What a game has offered so that the studio can fork it.</summary>
internal sealed class WorldSaves(Func<byte[]> save, Action<byte[]> load)
{
    public Func<byte[]> Save => save;
    public Action<byte[]> Load => load;
}

/// <summary>Ahead-of-time compilers know this by its name, and make a native entry for each method that has it.</summary>
[AttributeUsage(AttributeTargets.Method)]
internal sealed class MonoPInvokeCallbackAttribute(Type type) : Attribute
{
    public Type Type => type;
}

/// <summary>The only three methods that the library calls. They are static, and no exception leaves them.</summary>
internal static unsafe class Callbacks
{
    /// <summary>Stands for an exception's message, which is the game's own code and so is read only after the call.</summary>
    private const string Placeholder = "<exception>";

    // A function pointer lasts only as long as its delegate.
    private static readonly WordEntry WordDelegate = OnWord;
    private static readonly SaveEntry SaveDelegate = OnSave;
    private static readonly LoadEntry LoadDelegate = OnLoad;

    public static readonly IntPtr Word = Marshal.GetFunctionPointerForDelegate(WordDelegate);
    public static readonly IntPtr Save = Marshal.GetFunctionPointerForDelegate(SaveDelegate);
    public static readonly IntPtr Load = Marshal.GetFunctionPointerForDelegate(LoadDelegate);

    private static readonly IntPtr NativePlaceholder = Marshal.StringToHGlobalAnsi(Placeholder);

    [ThreadStatic]
    private static Exception? firstFailure;

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    private delegate void WordEntry(IntPtr user, IntPtr call);

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    private delegate void SaveEntry(IntPtr user);

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    private delegate void LoadEntry(IntPtr user, IntPtr data, uint count);

    /// <summary>Throws unless the call succeeded.</summary>
    public static void Check(this Status status)
    {
        if (status != Status.Ok) throw LastError(status);
    }

    private static CunningException LastError(Status status)
    {
        var (message, file) = (Read.Text(Native.cunning_error_message()), Read.Text(Native.cunning_error_file()));
        var line = (int)Native.cunning_error_line();
        Exception? cause = null;
        if (status is Status.CallbackFailed or Status.Panicked)
        {
            // With no placeholder, the library refused some answer before anything was thrown.
            cause = message.Contains(Placeholder, StringComparison.Ordinal) ? firstFailure : null;
            firstFailure = null;
        }
        if (cause is not null) message = message.Replace(Placeholder, cause.Message, StringComparison.Ordinal);
        return new CunningException(status, message, file.Length == 0 ? null : file, line, cause);
    }

    private static void Fail(Exception failure)
    {
        firstFailure ??= failure;
        _ = Native.cunning_fail((byte*)NativePlaceholder);
    }

    [MonoPInvokeCallback(typeof(WordEntry))]
    private static void OnWord(IntPtr user, IntPtr call)
    {
        try
        {
            ((Function)GCHandle.FromIntPtr(user).Target)((CunningCall*)call);
        }
        catch (Exception failure)
        {
            Fail(failure);
        }
    }

    [MonoPInvokeCallback(typeof(SaveEntry))]
    private static void OnSave(IntPtr user)
    {
        try
        {
            var saved = ((WorldSaves)GCHandle.FromIntPtr(user).Target).Save()
                ?? throw new InvalidOperationException("The world's save is null.");
            fixed (byte* data = saved) Native.cunning_give_save(data, (uint)saved.Length).Check();
        }
        catch (Exception failure)
        {
            Fail(failure);
        }
    }

    [MonoPInvokeCallback(typeof(LoadEntry))]
    private static void OnLoad(IntPtr user, IntPtr data, uint count)
    {
        try
        {
            ((WorldSaves)GCHandle.FromIntPtr(user).Target).Load(Read.Bytes((byte*)data, count));
        }
        catch (Exception failure)
        {
            Fail(failure);
        }
    }
}
