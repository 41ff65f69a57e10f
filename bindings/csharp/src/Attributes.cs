namespace Cunning;

/// <summary>Marks a property or a method as a word, for <see cref="Vocabulary{TAgent}.FromAttributes"/>.</summary>
/// <param name="about">A description for a designer.</param>
public abstract class WordAttribute(string? about) : Linking.PreserveAttribute
{
    /// <summary>A description for a designer.</summary>
    public string? About => about;

    /// <summary>What brains call it. By default that is the member's name, with its first letter in lower case.</summary>
    public string? Name { get; set; }
}

/// <summary>A property, or a method with no parameters, that brains read by name.</summary>
/// <param name="about">A description for a designer.</param>
[AttributeUsage(AttributeTargets.Property | AttributeTargets.Method)]
public sealed class FactAttribute(string? about = null) : WordAttribute(about);

/// <summary>A number fact with a scale, for cases.</summary>
/// <param name="least">The bottom of its usual range.</param>
/// <param name="most">The top of its usual range.</param>
/// <param name="weight">What a difference of 1 adds to the distance between two cases.</param>
/// <param name="about">A description for a designer.</param>
[AttributeUsage(AttributeTargets.Property | AttributeTargets.Method)]
public sealed class FeatureAttribute(float least, float most, float weight, string? about = null) : WordAttribute(about)
{
    /// <summary>The bottom of its usual range.</summary>
    public float Least => least;

    /// <summary>The top of its usual range.</summary>
    public float Most => most;

    /// <summary>What a difference of 1 adds to the distance between two cases.</summary>
    public float Weight => weight;
}

/// <summary>A method that brains call inside an expression. It must have no effect, since explaining calls it again.</summary>
/// <param name="about">A description for a designer.</param>
[AttributeUsage(AttributeTargets.Method)]
public sealed class CalculationAttribute(string? about = null) : WordAttribute(about);

/// <summary>
/// A method that brains do. One that returns nothing is over at once. One that takes an <see cref="ActionCall"/> first and
/// returns a <see cref="Progress"/> runs: it is called when it starts, at each later step, and once if it is cancelled.
/// </summary>
/// <param name="about">A description for a designer.</param>
[AttributeUsage(AttributeTargets.Method)]
public sealed class ActionAttribute(string? about = null) : WordAttribute(about);
