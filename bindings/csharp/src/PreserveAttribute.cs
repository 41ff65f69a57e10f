namespace Cunning.Linking;

/// <summary>Unity's linker knows this attribute by its name, and does not strip what has it or one that derives from it.</summary>
[AttributeUsage(AttributeTargets.Property | AttributeTargets.Method)]
public class PreserveAttribute : Attribute;
