"""Replies to the concept questions of chapter 7."""

from helpers.exercises.concepts.question import Question

QUESTIONS: list[Question] = [
    Question(
        "b",
        "Which quantity is linear in x? Turn p into that, and back again.",
        {
            "a": "You doubled the probability. The same rule would take 0.6 to 1.2, so it must be "
            "something else that $e^w$ multiplies.",
            "b": "The odds double, from 1/4 to 1/2, and odds of 1 to 2 are a probability of 1/3.",
            "c": "The weight is added to the score z. The probability is not linear in z, or it "
            "would soon pass 1.",
            "d": "That is σ(ln 2), which would be right had the score been 0 before. But a score "
            "of 0 means p = 0.5.",
        },
    ),
    Question(
        "d",
        "Keep b = 0 and raise w. What happens to each row's loss?",
        {
            "a": "The two rows at 0 do contradict each other. But their loss does not depend on "
            "w: look at the other two.",
            "b": "They all have the same training error, but the likelihood also counts how sure "
            "the model is of each row.",
            "c": "E is convex, so it cannot have separate local minima.",
            "d": "Raising w helps the rows at 2 and 3, and leaves those at 0 alone. This is "
            "partial separation: at b = 0, E falls toward 2 ln 2 and never arrives.",
        },
    ),
    Question(
        "a",
        "The step goes to the bottom of a parabola. How like E is that parabola?",
        {
            "a": "Where E is nearly straight, the bottom of Taylor's parabola is far away, and E "
            "may be higher there. The direction is good, so a shorter step works.",
            "b": "The slope along the step is -sᵀHs, which is never positive when E is convex. "
            "Nor does halving a step turn it around.",
            "c": "Every local minimum of a convex function is a lowest point.",
        },
    ),
    Question(
        "c",
        "Which rows change their prediction, and what does the model say about them?",
        {
            "a": "Recall counts the positives that are caught, and ignores false alarms. It "
            "would rise even if nearly all the extra alarms were wrong.",
            "b": "A tenth is the share among all rows. These rows were picked by their p, "
            "which already allows for the rarity.",
            "c": "They are the rows with p between 0.1 and 0.5, and each is positive with the "
            "chance p. Those that are raise recall, but most are not, which lowers accuracy.",
            "d": "Precision changes with the threshold. The old alarms were the rows of which "
            "the model was surest.",
        },
    ),
    Question(
        "b",
        "What is the Lagrangian L(P, w) when P fits the facts? And how is Ψ defined from L?",
        {
            "a": "Ψ changes with w and H(P) does not, so they cannot always be equal.",
            "b": "P violates nothing, so H(P) = L(P, w), and Ψ(w) is the largest value of L. "
            "Every w gives a ceiling, and we look for the lowest.",
            "c": "A dual is a floor when the original problem is a minimisation, as in books that "
            "minimise -H. Check which way ours goes.",
            "d": "Arbitrary multipliers seem to allow anything, but each multiplies a violation, "
            "and for this P every violation is zero.",
        },
    ),
    Question(
        "c",
        "How much probability is left, and does anything tell B, C and D apart?",
        {
            "a": "That is the answer with no facts. With it for B, C and D, the total is 1.15.",
            "b": "Then C and D share 0.3, so B is favoured over one of them. No fact says so.",
            "c": "The other three share 0.6, and entropy is largest when they share it equally.",
            "d": "All of those fit the fact, but their entropies differ, and the principle "
            "chooses by entropy.",
        },
    ),
]
