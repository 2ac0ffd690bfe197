/**
 * Gives short names to the fields and methods that only the engine sees. An application's bundler cannot tell which those are.
 * The full name stays beside each in a comment.
 *
 * A name is left alone if it could be reached by any other way than a dot: if it is a word of the public API, of the language,
 * of the kernels' exports, or of an add-on; or if it is a whole string, or a key of any object literal.
 */

import { readdirSync, readFileSync } from 'node:fs';
import ts from 'typescript';

/** A name that is used more often than this is among the first to be given a letter. */
const COMMON = 60;

const LETTERS = [...'etnaosirlcdhumpfgbvywkxzjqETNAOSIRLCDHUMPFGBVYWKXZJQ'];

/** The names of the members that a source or a declaration file declares or reaches. */
const membersIn = (path: string): string[] =>
  readFileSync(path, 'utf8')
    .replace(/\/\*[\s\S]*?\*\//g, '')
    .match(path.includes('/lib.') ? /(?<=^\s+(readonly |get |set )?)\w+/gm : /\w+/g) ?? [];

const filesIn = (folder: string, pattern: RegExp) =>
  readdirSync(folder)
    .filter((name) => pattern.test(name))
    .map((name) => `${folder}/${name}`);

export function shortenMembers(code: string): string {
  const file = ts.createSourceFile('bundle.js', code, ts.ScriptTarget.Latest, true);
  if (file.statements.some(ts.isImportDeclaration)) return code;
  const outside = [
    'api-report.txt',
    'src/kernel/generated/interface.ts',
    ...filesIn('src/three', /\.ts$/),
    ...filesIn('node_modules/typescript/lib', /^lib\.es.*\.d\.ts$/),
  ];
  const kept = new Set(outside.flatMap(membersIn));
  const members = new Set<string>();
  const uses: ts.Identifier[] = [];
  const visit = (node: ts.Node): void => {
    const name = (ts.isBindingElement(node) && node.propertyName) || (node as ts.NamedDeclaration).name;
    if (ts.isStringLiteralLike(node)) kept.add(node.text);
    else if (name && ts.isIdentifier(name)) {
      const isAccess = ts.isPropertyAccessExpression(node);
      if (ts.isObjectLiteralExpression(node.parent)) kept.add(name.text);
      else if (isAccess || ts.isClassElement(node) || ts.isObjectBindingPattern(node.parent)) uses.push(name);
      if (isAccess ? node.expression.kind === ts.SyntaxKind.ThisKeyword : ts.isClassElement(node))
        members.add(name.text);
    }
    node.forEachChild(visit);
  };
  visit(file);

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
    const isShorthand = ts.isBindingElement(use.parent) && !use.parent.propertyName;
    result += code.slice(done, use.getStart()) + shortNames.get(use.text);
    result += isShorthand ? `: ${use.text}` : ` /* ${use.text} */`;
    done = use.end;
  }
  return result + code.slice(done);
}
