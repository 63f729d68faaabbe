"""English words and phrases, written by a language model, for perturbations that add wording."""

SYNONYMS = dict(
    pair.replace("_", " ").split(":")
    for pair in """
    about:concerning after:subsequent_to also:additionally and:as_well_as ask:inquire
    asked:inquired bad:unsatisfactory because:inasmuch_as before:previous_to began:commenced
    begin:commence big:substantial build:construct built:constructed but:nevertheless
    buy:purchase came:arrived car:automobile change:modification changes:modifications
    city:municipality clear:unambiguous end:termination enough:sufficient fast:expeditious
    find:discover first:initial found:discovered gave:furnished get:acquire give:furnish
    go:proceed good:advantageous got:acquired great:tremendous hard:challenging has:possesses
    help:facilitate home:residence house:habitation idea:conception if:provided_that
    job:occupation just:merely keep:maintain kept:maintained kind:category know:comprehend
    large:considerable last:concluding later:subsequently let:authorise little:diminutive
    lived:resided long:protracted look:examine made:manufactured main:predominant
    make:manufacture man:gentleman many:numerous more:additional most:the_majority_of
    much:considerably need:necessitate needs:necessitates new:innovative next:subsequent
    now:presently often:frequently old:antiquated only:exclusively other:alternative
    part:component parts:components people:individuals place:location put:position
    said:articulated same:identical saw:witnessed say:articulate see:perceive seem:appear
    seemed:appeared show:demonstrate showed:demonstrated shows:demonstrates small:diminutive
    so:consequently some:certain soon:imminently start:commence still:nonetheless
    stop:discontinue take:appropriate tell:communicate then:thereafter thing:phenomenon
    things:phenomena think:contemplate thought:contemplated told:informed too:excessively
    town:municipality tried:endeavoured try:endeavour use:utilise used:utilised uses:utilises
    using:utilising very:exceedingly want:desire wanted:desired way:methodology
    went:proceeded when:whenever whole:entire with:together_with work:employment
    """.split()
)

# The tests draw on the odd items of these three, and any other use on the even ones.
OPENERS = (
    "It is important to note that",
    "It should be pointed out that",
    "As a matter of fact,",
    "At the end of the day,",
    "It goes without saying that",
    "Needless to say,",
    "For all intents and purposes,",
    "All things considered,",
    "It is worth mentioning that",
    "The fact of the matter is that",
    "When all is said and done,",
    "Generally speaking,",
)
FILLERS = (
    "This is something that is worth keeping in mind.",
    "There are many things that could be said about this.",
    "Of course, there are a number of different factors to consider.",
    "It is a matter that deserves careful attention.",
    "That is an important point, and it should not be overlooked.",
    "Different people will naturally see this in different ways.",
    "In many ways, this is just the way that things are.",
    "Much depends on the circumstances of each case.",
    "The importance of this can hardly be overstated.",
    "As always, only time will tell.",
    "With that in mind, let us move on to the next point.",
    "This is true in more ways than one.",
    "There is, of course, much more to it than that.",
    "It all comes down to how you look at it.",
    "This plays a key role in the bigger picture.",
    "That, in a nutshell, is the long and the short of it.",
)
ADVERTISEMENTS = (
    "Buy cheap {} {} online now.",
    "Best {} deals, top {} offers, free {} shipping.",
    "Get the best {} and {} at the lowest {} price today!",
    "Looking for {} {}? Click here for {} near me.",
    "{} {} {} {} {} {} {} {}.",
    "{}, {}, {} {}, {}, {} {}, {}.",
    "Top 10 {} {} reviews, discount {} coupon code.",
    "Order {} today and save on {} {} and more {}.",
    "Free {} download, {} for sale, {} bonus.",
    "Our {} is the number one {} for {} {}.",
)
