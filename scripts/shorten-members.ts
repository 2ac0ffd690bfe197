/**
 * Gives short names to the fields and methods that only the engine sees. An application's bundler cannot tell which those are.
 * The full name stays beside each in a comment.
 *
 * A name is left alone if anything outside the bundle may know it: if it is a member in the public API, in the language or among
 * the kernels. So is a whole string, which may be used as a key, and a key of an object literal in one of `OUTWARD_FILES`.
 */

import { readdirSync, readFileSync } from 'node:fs';
import ts from 'typescript';

/** A name that is used more often than this is among the first to be given a letter. */
const COMMON = 60;

const LETTERS = [...'etnaosirlcdhumpfgbvywkxzjqETNAOSIRLCDHUMPFGBVYWKXZJQ'];

const LIBRARY = 'node_modules/typescript/lib';

/** The parts of the language that the engine has no use for. */
const UNUSED_LIBRARIES = /intl|sharedmemory|temporal|reflect|proxy|date/;

/** The keys of these files' object literals go into saves or to the host, or are compared with what users have typed. */
const OUTWARD_FILES = /^src\/(save\/(?!caches)|kernel\/|input\/|portable)/;

const parse = (code: string) => ts.createSourceFile('file.ts', code, ts.ScriptTarget.Latest, true);

/** The members that a declaration file declares, and the strings that it holds. */
function membersIn(path: string): string[] {
  const names: string[] = [];
  const visit = (node: ts.Node): void => {
    const isMember = ts.isTypeElement(node) || ts.isClassElement(node);
    if (isMember && node.name && !ts.getJSDocDeprecatedTag(node)) names.push(node.name.getText());
    else if (ts.isStringLiteral(node)) names.push(node.text);
    node.forEachChild(visit);
  };
  visit(parse(readFileSync(path, 'utf8')));
  return names;
}

export function shortenMembers(code: string): string {
  const file = parse(code);
  if (file.statements.some(ts.isImportDeclaration)) return code;
  const libraries = readdirSync(LIBRARY).filter(
    (name) => /^lib\.es.*\.d\.ts$/.test(name) && !UNUSED_LIBRARIES.test(name),
  );
  const outside = [
    'api-report.txt',
    'src/kernel/generated/interface.ts',
    ...libraries.map((name) => `${LIBRARY}/${name}`),
  ];
  const kept = new Set(outside.flatMap(membersIn));
  const members = new Set<string>();
  const uses: ts.Identifier[] = [];
  let keepsKeys = false;
  const visit = (node: ts.Node): void => {
    const name = (ts.isBindingElement(node) && node.propertyName) || (node as ts.NamedDeclaration).name;
    if (ts.isStringLiteralLike(node)) kept.add(node.text);
    else if (name && ts.isIdentifier(name)) {
      const isAccess = ts.isPropertyAccessExpression(node);
      const isKey = ts.isObjectLiteralExpression(node.parent);
      const isPicked = ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent) && !node.dotDotDotToken;
      if (isKey && keepsKeys) kept.add(name.text);
      else if (isKey || isAccess || isPicked || ts.isClassElement(node)) uses.push(name);
      if (isAccess ? node.expression.kind === ts.SyntaxKind.ThisKeyword : ts.isClassElement(node))
        members.add(name.text);
    }
    node.forEachChild(visit);
  };
  for (const statement of file.statements) {
    // esbuild heads the code of each source file with its path.
    const path = [...code.slice(statement.pos, statement.getStart()).matchAll(/^\/\/ (src\/\S+)$/gm)].at(-1)?.[1];
    if (path) keepsKeys = OUTWARD_FILES.test(path);
    visit(statement);
  }

  const counts = new Map<string, number>();
  for (const { text } of uses) counts.set(text, (counts.get(text) ?? 0) + 1);
  const free = [...LETTERS, ...LETTERS.flatMap((first) => LETTERS.map((second) => first + second))].filter(
    (name) => !kept.has(name) && !counts.has(name),
  );
  const long = [...counts].filter(([name]) => members.has(name) && !kept.has(name) && name.length > 2);
  // Names that first appear together get alike ones, which compress better.
  const ordered = [...long.filter(([, count]) => count > COMMON), ...long.filter(([, count]) => count <= COMMON)];
  const shortNames = new Map(ordered.map(([name], i) => [name, free[i] ?? name]));

  let result = '';
  let done = 0;
  for (const use of uses.filter(({ text }) => shortNames.has(text)).sort((a, b) => a.pos - b.pos)) {
    const isShorthand = ts.isBindingElement(use.parent)
      ? !use.parent.propertyName
      : ts.isShorthandPropertyAssignment(use.parent);
    result += code.slice(done, use.getStart()) + shortNames.get(use.text);
    result += isShorthand ? `: ${use.text}` : ` /* ${use.text} */`;
    done = use.end;
  }
  return result + code.slice(done);
}
