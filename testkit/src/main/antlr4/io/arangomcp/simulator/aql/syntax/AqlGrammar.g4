// AQL of ArangoDB 3.12 and 4.x. What only 4.x accepts is refused for 3.12 when the tree is built.
grammar AqlGrammar;

options { caseInsensitive = true; }

root : (WITH source (','? source)*)? query EOF ;
query : statement* (returning | modification) ;
returning : RETURN DISTINCT? expression ;

statement
  : FOR names IN expression (SEARCH search=expression)? settings?                 # loop
  | FOR compoundPattern IN expression                                             # destructuringLoop
  | FOR names IN depth=expression? direction start=expression graph
      (PRUNE (name '=')? prune=expression)? settings?                             # traversal
  | FOR names IN depth=expression? direction
      kind=(SHORTEST_PATH | K_SHORTEST_PATHS | ALL_SHORTEST_PATHS | K_PATHS)
      start=expression TO target=expression graph settings?                       # pathSearch
  | LET binding (',' binding)*                                                    # let
  | FILTER expression                                                             # filter
  | COLLECT groups=assignments? WITH COUNT INTO name settings?                    # collectCount
  | COLLECT (groups=assignments (AGGREGATE aggregates=assignments)? | AGGREGATE aggregates=assignments)
      (INTO name ('=' expression)? (KEEP names)?)? settings?                      # collect
  | WINDOW (expression WITH)? object AGGREGATE assignments                        # window
  | SORT sortKey (',' sortKey)*                                                   # sort
  | LIMIT expression (',' expression)?                                            # limit
  | modification                                                                  # write
  ;

modification
  : kind=(INSERT | REMOVE) expression destination                                 # insertOrRemove
  | kind=(UPDATE | REPLACE) expression (WITH expression)? destination             # updateOrReplace
  | UPSERT (object | PARAMETER | FILTER condition=expression) INSERT inserted=expression
      kind=(UPDATE | REPLACE) changed=expression destination                      # upsert
  ;

destination : (IN | INTO) (source | STRING) settings? ;
settings : OPTIONS object ;
source : name | SOURCE_PARAMETER | PARAMETER ;
graph : GRAPH (STRING | PARAMETER | name) | edgeCollection (',' edgeCollection)* ;
edgeCollection : direction? source ;
direction : OUTBOUND | INBOUND | ANY ;
sortKey : expression (ASC | DESC | literal | PARAMETER)? ;
assignments : name '=' expression (',' name '=' expression)* ;
names : name (',' name)* ;

binding : pattern '=' expression ;
pattern : name | compoundPattern ;
compoundPattern : arrayPattern | '{' (attributePattern (',' attributePattern)*)? '}' ;
arrayPattern : '[' elementPattern (',' elementPattern)* ']' ;
elementPattern : pattern? ;
attributePattern : name (':' pattern)? | STRING ':' pattern ;

expression
  : operand suffix*                                                               # access
  | operator=(NOT | '!' | '+' | '-') expression                                   # unary
  | expression operator=('*' | '/' | '%') expression                              # binary
  | expression operator=('+' | '-') expression                                    # binary
  | expression operator='..' expression                                           # binary
  | expression operator=('<' | '<=' | '>' | '>=') expression                      # binary
  | expression NOT? operator=IN expression                                        # binary
  | expression (operator=('==' | '!=') | NOT? operator=(LIKE | '=~' | '!~')) expression # binary
  | expression quantifier
      (operator=('==' | '!=' | '<' | '<=' | '>' | '>=') | NOT? operator=(IN | LIKE | '=~' | '!~'))
      expression                                                                  # binary
  | expression operator=AND expression                                            # logical
  | expression operator=OR expression                                             # logical
  | <assoc=right> expression '?' expression? ':' expression                       # ternary
  ;

quantifier : ALL | ANY | NONE | AT_LEAST '(' expression ')' ;

operand
  : literal                                                                       # constant
  | (PARAMETER | SOURCE_PARAMETER)                                                # parameter
  | (name ('::' name)* | LIKE) '(' (argument (',' argument)* ','?)? ')'           # call
  | name                                                                          # reference
  | '(' argument ')'                                                              # parenthesized
  | '[' (element (',' element)* ','?)? ']'                                        # array
  | object                                                                        # objectLiteral
  ;

argument : expression | query ;
element : SPREAD? expression ;
object : '{' (attribute (',' attribute)* ','?)? '}' ;
attribute
  : name
  | (name | STRING | PARAMETER | '[' key=expression ']') ':' content=expression
  | SPREAD content=expression
  ;

suffix
  : '.' (name | PARAMETER)                                                        # member
  | '[' expression ']'                                                            # index
  | '[' stars+='*'+ (FILTER condition=expression)?
      (LIMIT limits+=expression (',' limits+=expression)?)?
      (RETURN projection=expression)? ']'                                         # expansion
  | '[' '?' ((quantifier | amount=expression)? FILTER condition=expression)? ']'  # question
  ;

literal : STRING | INTEGER | DOUBLE | NULL | TRUE | FALSE ;
name : IDENTIFIER | QUOTED_NAME | SEARCH | PRUNE | OPTIONS | KEEP | COUNT | TO ;

FOR : 'for' ; LET : 'let' ; FILTER : 'filter' ; RETURN : 'return' ; COLLECT : 'collect' ;
SORT : 'sort' ; LIMIT : 'limit' ; WINDOW : 'window' ; AGGREGATE : 'aggregate' ;
ASC : 'asc' ; DESC : 'desc' ; IN : 'in' ; INTO : 'into' ; WITH : 'with' ; DISTINCT : 'distinct' ;
INSERT : 'insert' ; UPDATE : 'update' ; REPLACE : 'replace' ; REMOVE : 'remove' ; UPSERT : 'upsert' ;
GRAPH : 'graph' ; OUTBOUND : 'outbound' ; INBOUND : 'inbound' ;
SHORTEST_PATH : 'shortest_path' ; K_SHORTEST_PATHS : 'k_shortest_paths' ;
ALL_SHORTEST_PATHS : 'all_shortest_paths' ; K_PATHS : 'k_paths' ;
ANY : 'any' ; ALL : 'all' ; NONE : 'none' ; AT_LEAST : 'at' [ \t\r\n]+ 'least' ;
NOT : 'not' ; AND : 'and' | '&&' ; OR : 'or' | '||' ; LIKE : 'like' ;
NULL : 'null' ; TRUE : 'true' ; FALSE : 'false' ; SPREAD : '...' ;

// Keywords only by their position: they remain usable as names.
SEARCH : 'search' ; PRUNE : 'prune' ; OPTIONS : 'options' ; KEEP : 'keep' ; COUNT : 'count' ; TO : 'to' ;

IDENTIFIER : ('$' | '_'+)? [a-z] [a-z0-9_]* ;
QUOTED_NAME : '`' ('\\' . | ~[`\\])* '`' | '\u00b4' ('\\' . | ~[\u00b4\\])* '\u00b4' ;
STRING : '"' ('\\' . | ~["\\])* '"' | '\'' ('\\' . | ~['\\])* '\'' ;
INTEGER : WHOLE | '0x' [0-9a-f]+ | '0b' [01]+ ;
DOUBLE : (WHOLE ('.' [0-9]+)? | '.' [0-9]+) ('e' [+-]? [0-9]+)? ;
PARAMETER : '@' '_'* [a-z0-9] [a-z0-9_]* ;
SOURCE_PARAMETER : '@' PARAMETER ;
fragment WHOLE : '0' | [1-9] [0-9]* ;

BLANK : ([ \t\r\n]+ | '//' ~[\n]* | '/*' .*? '*/') -> skip ;
INVALID : . ;
