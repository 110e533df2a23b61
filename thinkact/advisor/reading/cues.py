"""The reader's words for attitudes, bounds and places, as regular expressions."""

# Attitudes
NOT = r"not|no|never|nothing|nowhere|none|nor|neither|without|cannot|\w+n't|zero|refuses?"
AGAINST = (
    r"hates?|hated|hating|dislikes?|despises?|loathes?|detests?|dread\w*|avoid\w*|escap\w+|flee\w*"
    r"|allergic|scared|afraid|(sick|tired|enough|fill|rid|clear|free) of"
    r"|(done|fed up|finished|through) with|had it with|(i'm|am|so|we're) over|away from|far from|except\w*"
    r"|exclud\w+|other than|besides|aside from|apart from|outside"
    r"|(leave|rule|ruled|count|take|keep me|keep us|stay|throw|cut) out|skip\w*|scratch|cross off|nix"
    r"|decided against|blacklist\w*|boycott\w*|omit|sworn off|ban(ned)?|forbid\w*"
    r"|veto\w*|spare me|minus|instead of|rather than|(rather|sooner) die|stop suggesting"
)
LESS = (
    r"less|least|fewer|fewest|low|lower|lowest|little|minimal|minimum|too( much)?|brutal|harsh|awful"
    r"|endless|constant|miserable"
)
AGAINST_AFTER = (
    r"(is|are|'s|'re)( \w+){0,2} (out|off|no.go|a no|deal.?breakers?|non.?starters?|too \w+|the worst"
    r"|miserable|unbearable|awful|brutal|banned)|kill\w*|wreck\w*|ruin\w*|destroy\w*|hurts?|bothers?"
    r"|aches?|gets? to me|(makes?|drives?) (me|us|my|her|him)"
    r"|(won't|doesn't|don't|does not|will not) (work|do|agree)"
)
REFUSAL = (
    r"off (the|my|our) (table|list)|out of the question|no,? thank\w*|no way|hard (no|pass)|not happening"
    r"|not for (me|us)|never again|not there|(n't|not) want (either|any of|them|those|that)"
    r"|(?<=\? )(never|no|nope|pass)|(none of|not|neither of) (them|those|these)|absolutely not"
    r"|(cross\w*|rul\w+|count|leave|strike|take|sit|keep) (\w+ ){0,2}(off|out)|(i|we) refuse(?! to)"
    r"|not (an option|interested|going (back|there))"
    r"|(is|are|'s)( \w+){0,2} (out|a no|no.go|non.?starters?|excluded|vetoed|forbidden)|(be|get) excluded"
    r"|(won't|not|never) (live|move|go) (there|back)|don't (even|bother|suggest)"
)
INDIFFERENT = (
    r"(n't|not|never)( \w+){0,2} (mind|care|bothered|fussed|picky|need|worr\w+|problem"
    r"|saying no)(?! to (?!be|@))|needn't|never ?mind|give up on|nothing against|forget|drop|scrap|remove"
    r"|ignore|lift|ditch|no longer|couldn't care less|(ok|okay|fine) with"
    r"|can (handle|take|live with|live without|deal with|tolerate|stand)|regardless of|indifferent"
    r"|take or leave"
)
INDIFFERENT_AFTER = (
    r"(n't|not|no longer|never)( \w+){0,2} (matters?|bothers?|important|an? (issue|concern|problem"
    r"|priority|factor|must|requirement|deal.?breaker)|necessary|required|needed|faze|scare)|no (object"
    r"|issue|problem|concern)|irrelevant|(is|are|'s|'re)( \w+)? (fine|ok|okay|alright|optional|back|allowed)"
    r"|can go|whatever"
)
CANNOT_LACK = (
    r"(can't|cannot|never) (get enough|live without|do without|get tired|tire)"
    r"|(n't|not|never)( \w+){0,4} (far from|away from|leav\w+|give up|outside)"
)
FONDNESS = (
    r"lov\w+|likes?|enjoy\w*|adore|wants?|needs?|miss|crav\w+|prefer\w*|give me|bring|thrive|happy"
    r"|happiest|fan|please|real|proper|actual|lots|plenty|tons|more|most|the better|somewhere|looking for"
    r"|dream\w*|yes"
)
STRONGLY = (
    r"most|top priority|above all|all (i|we) care|as possible|decid\w+|comes? first|number 1|main thing"
    r"|only thing|the better|(cheap|low|high|warm|cool|sunni|dri|short|small|bigg|larg|mild)est"
)
CONTRAST = r"but|though|although|however|yet|whereas|while|so|just|because"
INTENT = (
    r"want\w*|needs?|must|should|looking|would|\w+'d|prefer\w*|give me|find|hop\w+|ha(s|ve) to|ideally"
    r"|(?<!used )to (live|be)|stay\w*|only|where|settled on"
)

# Numbers
MORE_THAN = (
    r"over|above|(more|bigger|larger|greater|higher|warmer|hotter|longer|older|wetter|farther|further"
    r"|pricier) than|exceed\w*|beyond|past|north of|upwards? of|(crack|top|break|clear)s?(?= \$?\d)|>=?"
)
LESS_THAN = (
    r"within|inside|under|below|beneath|(less|fewer|smaller|lower|colder|cooler|shorter|younger|drier"
    r"|closer|cheaper) than|south of|sub|shy of|<=?"
)
AT_MOST = (
    r"at( the)?( very)? most|max\w*|up to|until|as (high|much|far) as|upper (end|limit|bound)|cap\w*"
    r"|ceiling|tops?|topping|limit\w*|budget"
    r"|(or|and) (less|under|below|down|fewer|lower|cooler|colder|smaller|younger|closer|shorter|drier)"
)
AT_LEAST = (
    r"at( the)?( very)? least|min|minimum|floor|lower (end|limit|bound)"
    r"|(or|and) (more|over|above|up|higher|warmer|hotter|better|bigger|larger|older|greater)|plus|\+"
)
REFUSED_LIST = (
    r"^\W*(so (is|are)|(my |our )?(deal.?breakers?|no.gos?|hard nos?)( are|:)|(avoid|exclude|blacklist):)"
)
UNBEARABLE = (
    r"too \w+|can't|cannot|out|deal.?breaker|no.go|useless|unacceptable|impossible|pointless"
    r"|(go|going|gone|be|get) (\w+ )?(crazy|nuts|mad|feral|insane|bored|miserable|claustrophobic)"
)
FACT = (
    r"currently|current|right now|presently|at the moment|these days|at present|used to"
    r"|last (year|month|week|winter|summer|place)|here|was|were|ago|grew up|sold|paid|paying"
    r"|^ ?(pay|spend)|(i|we) (now )?(pay|spend|lose|live|commute|drive|rent)|lived|my last"
    r"|(my|our) (rent|commute|town|city|mortgage|house|home|place|landlord|apartment)|raised|jumped"
    r"|went up|hiked|hit|(coming|moving|come|i'm|we're) from"
)
FACT_AFTER = r"now|currently|here|at the moment|today|ago|last \w+|these days"
WISH = (
    rf"{INTENT}|can|could|keep|willing|budget|afford|max\w*|limit|cap|ceiling|within|make (it|that)"
    rf"|({NOT})( \w+)?|go as"
)
EARNING = (
    r"earn\w*|mak(e|es|ing)(?! (it|that))|salary|income|pension|take.home|(bring|pull)\w* (in|home)|gross"
    r"|clear|ssdi|ssi|disability|benefits?"
    r"|(get|gets|am) paid|pays|stipend|social security|offer"
)
SAVINGS = r"saved|savings|down ?payment|down|equity|loans?|debt|inherit\w+|nest egg|401k|in the bank"
COUNTED = (
    r"kids?|child\w*|dogs?|cats?|of us|seasons|cities|things|options|times|weeks?|months?|years?|acres"
    r"|sq\w*|(hours|minutes) a (day|week)"
)
PERSONS_AGE = (
    r"(he|she|dad|mom|father|mother|wife|husband|son|daughter)( is|'s)|i'm|am|we're|aged|ages|kids?( \w+)?"
    r"|turn\w*|both|my|our"
)
PER_MONTH = r"(a|per|each|/) ?(month|mo|mth|m)|monthly|pcm"
PER_YEAR = r"(a|per|each|/) ?(year|yr|annum)|annual(ly)?|yearly"
PER_WEEK = r"(a|per|each|/) ?(week|wk)|weekly"
CELSIUS = r"celsius|centigrade|metric|\d ?°? ?c"
BY = r"by|add|another|extra|additional|knock|take"
DOWNWARD = r"lower|drop|cut|reduce|knock|take|shrink|down|decrease"
CHANGING = r"rais\w+|bump\w*|chang\w+|lower\w*|drop\w*|go|going|up|cut|increas\w+|stretch\w*"

# Places
DISTANCE = r"within \d+|\d\S* ?(miles?|mi|km|kilomet\w+|hours?|hrs?|h|minutes?|mins?)"
LANDMARK = r"mountains?|ski\w*|slopes?|trail\w*|hospital|park|lakes?|river|school|store|downtown"
LOOSE_DISTANCE = (
    r"(?<!\w)\d\S* ?(miles?|mi|km|kilomet\w+|(hours?|hrs?)(?! a (day|week)))\b(?![^,.;@]{0,30}(@|ocean"
    rf"|beach|coast|sea\b|water|shore|airport|inland|{LANDMARK}))"
)
CLOSENESS = r"near\w*|close\w*|within|visit\w*|driv\w+|far"
NEAR = (
    r"near\w*|close(r|st)?( enough)? (to|by)|next to|driv\w+( distance)? (of|to|from)|reach of"
    r"|not( too)? far from|proximity to|around|(just|right) outside( of)?|suburbs? of"
    r"|(distance|trip|radius) (of|to|from)|border\w*|neighbou?ring"
)
RELATIVES = (
    r"parents?|mom|mum|mother|dad|father|sister|brother|sons?|daughters?|kids|grand\w+|family|folks"
    r"|in.laws|friends?|girlfriend|boyfriend|office|hq|headquarters|ex|clients?|aunt|uncle"
)
ORIGIN = (
    r"(live|lives|lived|living|currently|presently|based|stuck|here|back|renting|been|years?|born|raised"
    r"|grew up|studied|now|i'm|am|we're|(my|our) (home|place|apartment)) (in|near|outside)"
    r"|(?<!away )(?<!far )(?<!choose )(?<!pick )from|(pay|paying|paid|sold|selling|sell)( \S+){1,6} in"
)
FIRMLY = (
    rf"{INTENT}|got to|gotta|keep|requir\w+|restrict\w*|stick\w*|set on|decided (on|for)|(locked|tied|ties)"
    r"|retiring|moving|relocating|@ for( the)? @|among|limits? \w+ to|licen[sc]ed|admitted|valid|instead"
    r"|add|throw|try|meant|say @|(what|how) about|which|works?|yes|please"
    r"|or bust|ideal|is (a )?must|either|any of"
)
KIND_OF_PLACE = r"cit(y|ies)|towns?|states?|time|where|with"
PAST = r"was|were|did|had|got|used to|spent|went|grew|(?!need)\w{3,}ed|(college|school)(?= in)|ago"
STAYING = (
    r"(ha(s|ve) to|must|want to|need to) (stay|remain) (in (it|the state|state)|here|there)"
    r"|can't (leave|move out)"
)
GOING_BACK = (
    r"(liv(e|ing)|mov(e|ing)|go(ing)?|be|includ\w+|list|suggest)( \w+)? (there|back|either|them|those|it)"
    r"|neither|never again|(to|of|in) (either|both)"
    rf"|({AGAINST}) (it|them|both|those)|^ ?(i|we) (won't|will not|do not|don't)( be)?$"
)
LIKEWISE = r"same (goes )?(for|with)|ditto|likewise|(as|so) (is|are)|nor is"
ONLY_THERE = (
    rf"({NOT})( [\w']+){{0,9}} (outside( of)?|besides|except|other than|apart from|leav(e|ing)|move out of"
    r"|not( be)?)( in)?( the)?"
)
ORIGIN_AFTER = r"native|resident|transplant|born|here|right now|now|currently|at the moment"
LEAVING = r"leav\w+|left(?! in)|out of|outta|away from|escap\w+|flee\w*|(done|finished) with|(sick|tired) of"
NEED_NOT = r"(n't|not) (have|need) to be|needn't be|not necessarily"
THAN = (
    r"(?<!other )(?<!rather )(?<!better )(?<!worse )than(?! \$?\d)"
    r"|(below|above|under|beats?)(?= $| what| that)|(as \w+|same \w+) as(?! \$?\d)"
)
LIKE = (
    r"like(?! in)|liked|similar( \w+)? to|lov(e|ed)|adored?|miss|version of|alternatives? to"
    r"|(feel|vibe|weather|climate|energy|twin|clone|cousin) (of|as)|reminds? (me|us) of|resembl\w+|next"
    r"|another|a cheaper|poor man's|comparable to|lines of|(thing|equivalent) (to|of)|dream\w*"
)
LIKE_AFTER = (
    r"vibes?|feel|style|(?<=-)like|weather|climate|lite|dupe|clone|twin|substitute|alternatives?|dream"
    r"|perfect|ideal"
)
WOULD_LIKE = r"('d|would) (like|love)"
SAME_FEEL = r"similar|(same|that) (\w+ )?(vibe|feel|style)"
FOND_OF_IT = rf"{SAME_FEEL}|(?<!'d )(?<!would )like (it|that|there)"
A_PLACE_LIKE = r"(some\w+|places?|city|cities|towns?) (\w+ )?like"
SIMILAR = (
    rf"{FOND_OF_IT}|^\W*@\W* (but|only|without|minus)|an? @|alternatives?|priced out|equivalent|expensive"
    r"|pricey|afford (it|that|there)|can't afford|comes? clos\w+|for less|cheaper"
)
COMPARING = (
    r"@,? or (in )?@|vs|versus|between|which(ever)?|compar\w+|side by side|rank|better|against|torn|choose"
    r"|pick|decide|offers?|head to head|stack\w*|shortlist|down to"
)
ASKING_ABOUT = (
    r"^(how|what)\b[^.?@]{0,12}(is|are|'s)[^.?@]{0,25} in @(\?|$)|(like|enjoy) it there|living there"
    r"|(is|would|does|will|how's|about|about moving to|think of|considering|thinking of|eyeing) @"
    r"|(mov\w+|relocat\w+|transfer\w*) to @|(should|could|can) (i|we) (live in|afford) @"
    r"|(live|living|life) in @( \w+)?\?|(this|that) (\w+ )?(city|town)"
    r"|is (it|that) (a )?(good|nice|worth|afford\w+)|what's it like|should (i|we) (go|move|take)|compar\w+"
)
BEFORE_A_PLACE = (
    r"in|of|from|near|to|than|like|or|vs\.?|versus|and|between|not|no|except|but|is|about|as|leaving|love"
    r"|compare"
)
# Places whose names are everyday words, and words that lie a letter from a city's name.
EVERYDAY_NAMES = (
    r"mobile|reading|surprise|independence|orange|normal|mission|liberty|enterprise|paradise|sunrise"
    r"|spring|corona|temple|sandy|commerce|humble|nice|split|bath|man|male|of|best|turkey|chad|march|may"
    r"|van|sale|salt|hit|pop|tire|vista|superior|university|plantation|settle|settled|battle|denser"
    r"|dollars|boring|midland|portion|inland|central|pacific|winter"
    r"|modest|ventures?|oranges|plantations|independent|prominence|brick|union|hail|clay|shoreline"
)

# The request as a whole
MOVING = (
    r"mov(e|es|ing)|relocat\w+|liv(e|ing)|settl\w+|retir\w+|city|cities|towns?|somewhere|someplace"
    r"|anywhere|(a|best|good|which|what) (places?|spot)|roots|home base|fresh start|where('s)?"
)
OTHER_SUBJECT = (
    r"write|poem|essay|recipes?|code|python|javascript|sql|translate|joke|homework|solve|explain"
    r"|summari[sz]e|convert|calculate|fix|repair|who (won|is|was|wrote)|capital of|forecast|tomorrow"
    r"|tonight|itinerary|hotels?|(for|on|a) vacation|book (me|a)|weekend trip|stocks?|invest\w*|crypto"
    r"|bitcoin|how (do|to|can|long|many|should)|what time|resume|cover letter|refinance|movers"
    r"|moving (company|truck|boxes)|boots|shoes|movies?"
)
GOING_ABROAD = (
    r"(mov\w+|go\w*|retir\w+|live|relocat\w+|somewhere) (abroad|overseas)"
    r"|(another|other|different|which|what|foreign) countr\w+"
    r"|(leav\w+|out of|outside) the (us|u\.s|states|country)|emigrat\w+"
    r"|(european|canadian|mexican|asian|african|australian|spanish|italian|french|german|british|english"
    r"|irish|dutch|greek|swiss|thai|indian|korean|brazilian|\w{3,}ese) (city|cities|town|countr\w+)"
)
IN_THE_US = (
    r"(the|a|which|what|best) (us|u\.s\.?|states)|usa|america|american (city|cities|town)|united states"
    r"|stateside"
)
AFRESH = (
    r"start (over|again|fresh|from scratch)|(forget|scrap|scratch|ignore) (all|everything)|clean slate"
    r"|new search"
)
ANOTHER = (
    r"(something|somewhere|anything|what|where) else|other (options|ideas|cities|suggestions)"
    r"|(not|n't like|n't want) (that|the first) (1|city|pick)|different (city|1)|another (1|city|option)"
)
ALSO = r"also|too|as well|add|includ\w+|open to|plus|expand|widen"
ANYWHERE = r"any(where| state| region| time ?zone)(?! (in|except) @)|nationwide|whole country"
VAGUE = (
    r"places?|news|options?|ideas?|choice|match|spot|that|this|them|there|here|life|enough|thanks|with"
    r"|people|family|wife|husband|\w+ly"
)
HOBBY = (
    r"(love|enjoy|into|good|great|strong|decent|vibrant|thriving) (?P<hobby>([a-z-]{4,} ?){1,3})(?=[,.;!?]"
    r"|$|\b(and|but|is|are|so)\b)"
)
ASKING_WHERE = (
    r"where (should|can|could|would|do|to) (\w+ ){0,2}(live|move|retire|settle|relocate)"
    r"|(which|what) (\w+ )?(city|town|cities)|(somewhere|a city|a town|a place) (to|with|where|that)"
)
THAN_THERE = (
    r"than (it is |they are |what (i|we) \w+ )?(here|there|that|now|it(?! is in| does))"
    r"|(?<!or )(?<!the )((cheap|warm|cool|small|bigg|larg|dri|sunni|(?<=be )low)er|less expensive"
    r"|more affordable)(?! is| the)(?![^,.;?!]{0,25}(than|\d))"
)
