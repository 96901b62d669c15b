"""The names and colours that static and interactive figures share. Colours are Okabe and Ito's."""

INK, MUTED, FAINT = "#1c2430", "#5a6472", "#e3e7ec"
BLUE, ORANGE, GREEN, RED = "#0072b2", "#e69f00", "#009e73", "#d55e00"
PINK, SKY = "#cc79a7", "#56b4e9"
SERIES = [BLUE, ORANGE, GREEN, PINK, SKY, RED, INK]
SIGNED = ["#053061", "#2166ac", "#92c5de", "#f7f7f7", "#f4a582", "#b2182b", "#67001f"]

# name, colour, marker
REGIMES = {
    "scratch": ("scratch", BLUE, "o"),
    "frozen": ("frozen", ORANGE, "s"),
    "fine_tuned": ("fine-tuned", GREEN, "^"),
    "random_frozen": ("random backbone", PINK, "v"),
    "logistic": ("logistic regression", MUTED, "D"),
}
# colour, and a sign that tells them apart without it
OUTCOMES = {
    "learned": ("#a9d6f0", "✓"),
    "stalled": ("#f0e442", "~"),
    "dead": ("#39414d", "×"),
    "diverged": (RED, "↑"),
}
VARIANTS = {
    "cnn": "CNN",
    "cnn_shuffled": "CNN, pixels shuffled",
    "strided": "CNN, stride 2",
    "dense": "dense net",
    "dense_shuffled": "dense, pixels shuffled",
}
PROTOCOLS = {"chapter": "the chapter's way", "epochs": "equal epochs", "steps": "equal steps"}
