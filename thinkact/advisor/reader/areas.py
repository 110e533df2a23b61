"""The names of areas larger than a state, each with the clause that keeps a search within it."""

_EAST_COAST = "ME|NH|MA|RI|CT|NY|NJ|PA|DE|MD|DC|VA|NC|SC|GA|FL"
_EAST_OF_THE_MISSISSIPPI = f"{_EAST_COAST}|VT|WV|OH|MI|IN|IL|WI|KY|TN|AL|MS"

AREA_CLAUSES = {
    r"new england|nueva inglaterra": "state in CT|MA|ME|NH|RI|VT",
    r"pacific north ?west|pnw|north ?west|noroeste": "state in OR|WA",
    r"west(ern)? coast|pacific coast|costa oeste": "state in CA|OR|WA",
    r"east(ern)? (coast|seaboard)|atlantic coast|costa este": f"state in {_EAST_COAST}",
    r"gulf states?": "state in TX|LA|MS|AL|FL",
    r"(the )?gulf coast|the gulf( of mexico)?|costa del golfo": "coast in Gulf",
    r"mid.?atlantic": "state in NY|NJ|PA|DE|MD|DC|VA",
    r"deep south": "state in AL|GA|LA|MS|SC",
    r"south ?west(ern)?|suroeste": "state in AZ|NM|NV|UT",
    r"south ?east(ern)?|sureste": "state in AL|FL|GA|MS|NC|SC|TN",
    r"(texas )?hill country": "state in TX",
    r"(the )?ozarks": "state in AR|MO|OK",
    r"appalachia(ns)?": "state in KY|NC|PA|TN|VA|WV",
    r"four corners( states)?": "state in AZ|CO|NM|UT",
    r"(inter)?mountain (west|states?)|rocky mountain states?|the rockies": ("state in CO|ID|MT|NV|UT|WY"),
    r"great plains|(?-i:the Plains)|plains states?": "state in KS|ND|NE|OK|SD",
    r"upper midwest": "state in IA|MI|MN|ND|SD|WI",
    r"rust belt": "state in IL|IN|MI|OH|PA|WI",
    r"sun ?belt": "state in AL|AZ|CA|FL|GA|LA|MS|NC|NM|NV|SC|TN|TX",
    r"great lakes( (region|states?|area))?": "state in IL|IN|MI|MN|NY|OH|PA|WI",
    r"bible belt": "state in AL|AR|GA|KY|LA|MS|NC|OK|SC|TN|TX",
    r"east of the mississippi": f"state in {_EAST_OF_THE_MISSISSIPPI}",
    r"west of the mississippi": f"state not in {_EAST_OF_THE_MISSISSIPPI}",
    r"tri.state": "state in NY|NJ|CT",
    r"carolinas|carolina(?= coast| mountains)": "state in NC|SC",
    r"dakotas": "state in ND|SD",
    r"cali|socal|norcal|central valley|inland empire": "state in CA",
    r"(?-i:Jersey)(?! city)|nueva jersey": "state in NJ",
    r"(upstate )?new york state|(upstate|western) (new york|ny)|hudson valley": "state in NY",
    r"washington state": "state in WA",
    r"carolina del norte": "state in NC",
    r"carolina del sur": "state in SC",
    r"nuevo m[eé]xico": "state in NM",
    r"lower 48|(continental|contiguous|mainland) u\.?s\.?a?|the mainland": "state not in AK|HI",
    r"mid.?west(ern)?|heartland|medio oeste": "region in Midwest",
    r"north.?east(ern)?|noreste": "region in Northeast",
    r"southern (states?|cit(y|ies)|towns?|us)": "region in South",
    r"western (states?|cit(y|ies)|towns?|us)": "region in West",
}
COMPASS_REGIONS = {r"((the|down) )?south|el sur": "South", r"((the|out) )?west|el oeste": "West"}
"""These are as often directions as regions."""

ZONES = {
    "eastern": "Eastern",
    "east coast": "Eastern",
    "central": "Central",
    "mountain": "Mountain",
    "pacific": "Pacific",
    "west coast": "Pacific",
}
