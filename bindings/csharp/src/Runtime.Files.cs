using Cunning.Interop;

namespace Cunning;

/// <summary>A brain's file.</summary>
/// <param name="name">Its name, whose ending says which engine runs it.</param>
/// <param name="text">Its contents.</param>
public readonly struct BrainFile(string name, string text)
{
    /// <summary>Its name, whose ending says which engine runs it.</summary>
    public string Name => name;

    /// <summary>Its contents.</summary>
    public string Text => text;
}

public sealed unsafe partial class Runtime
{
    /// <summary>Loads one brain from its text. A file that it includes or runs must be loaded before it.</summary>
    public void Load(string name, string text)
    {
        using var call = Enter();
        Native.cunning_load(id, call.Text(name, nameof(name)), call.Text(text, nameof(text))).Check();
    }

    /// <summary>
    /// Loads one brain of several files, under the name of the first: plans that make one agent, or centres that can link.
    /// </summary>
    public void LoadJoined(IEnumerable<BrainFile> files)
    {
        var all = (files ?? throw new ArgumentNullException(nameof(files))).ToArray();
        using var call = Enter();
        Native.cunning_load_joined(id, call.Files(all, nameof(files)), (uint)all.Length).Check();
    }

    /// <summary>Loads every brain among these files, as if they were a folder's. They may name one another, in any order.</summary>
    public void LoadAll(IEnumerable<BrainFile> files)
    {
        var all = (files ?? throw new ArgumentNullException(nameof(files))).ToArray();
        using var call = Enter();
        Native.cunning_load_all(id, call.Files(all, nameof(files)), (uint)all.Length).Check();
    }

    /// <summary>Loads every brain in a folder and below it, each under its name there. After an error, none is loaded.</summary>
    public void LoadFolder(string path)
    {
        using var call = Enter();
        Native.cunning_load_folder(id, call.Text(path, nameof(path))).Check();
    }

    /// <summary>Takes up another version of a file that is loaded. One with a mistake throws, and changes nothing.</summary>
    /// <returns>What the agents kept, restarted and dropped.</returns>
    public string Reload(string name, string text)
    {
        using var call = Enter();
        byte* summary;
        Native.cunning_reload(id, call.Text(name, nameof(name)), call.Text(text, nameof(text)), &summary).Check();
        return Read.Text(summary);
    }

    /// <summary>
    /// Takes up the files of the loaded folders that are new or have changed, and the next step reports what came of each.
    /// It reads them all, so call it about once a second.
    /// </summary>
    public void ReloadFolders()
    {
        using var call = Enter();
        Native.cunning_reload_folders(id).Check();
    }
}
