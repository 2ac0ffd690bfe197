/**
 * Writes a bundle's top-level numbers, those in its constant tables, and the offsets of its records into the code that uses them.
 *
 * An application's bundler may turn `const` into `var`, and cannot shorten a field's name. A literal is immune to the
 * first and needs no second. The name stays beside it in a comment, as esbuild leaves an enum's.
 */

import ts from 'typescript';
import type { Layout } from '../src/memory/record';

/** A longer literal, such as π, would cost more at each use than its name does. */
const LONGEST_LITERAL = 6;

const TAKERS_OF_LAYOUTS = ['Table', 'makeBlank'];

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && 'declaration' in value && 'size' in value;

/** Runs a module that imports nothing, and returns its top-level constants. */
function evaluate(file: ts.SourceFile): Map<string, unknown> {
  const statements = file.statements.filter((statement) => !ts.isExportDeclaration(statement));
  const names = statements
    .filter(ts.isVariableStatement)
    .filter(({ declarationList }) => declarationList.flags & ts.NodeFlags.Const)
    .flatMap(({ declarationList }) => declarationList.declarations.map(({ name }) => name))
    .filter(ts.isIdentifier)
    .map(({ text }) => text);
  const body = statements.map((statement) => statement.getText()).join('\n');
  return new Map(Object.entries(new Function(`'use strict';\n${body}\nreturn { ${names} };`)()));
}

/** Whether an identifier reads a variable, in a place where a literal could stand instead. */
function isRead(node: ts.Identifier): boolean {
  const parent = node.parent as ts.Node & { name?: ts.Node; propertyName?: ts.Node };
  return parent.name !== node && parent.propertyName !== node;
}

/** esbuild renames whatever would shadow a top-level name, so a name alone tells what it refers to. */
export function foldConstants(code: string): string {
  const file = ts.createSourceFile('bundle.js', code, ts.ScriptTarget.Latest, true);
  if (file.statements.some(ts.isImportDeclaration)) return code;
  const constants = evaluate(file);

  function numberAt(node: ts.Node): unknown {
    if (ts.isIdentifier(node)) return isRead(node) ? constants.get(node.text) : undefined;
    if (!ts.isPropertyAccessExpression(node) || !ts.isIdentifier(node.expression)) return undefined;
    const owner = constants.get(node.expression.text);
    const isFixed = isRecord(owner) || (/^[A-Z_]+$/.test(node.expression.text) && owner?.constructor === Object);
    return isFixed ? (owner as Record<string, unknown>)[node.name.text] : undefined;
  }

  /** A table needs only the kinds of its record's fields, for the hash. Their names then ship only with the code that saves. */
  function namelessAt(node: ts.Node): string | undefined {
    const { parent } = node;
    if (!ts.isNewExpression(parent) && !ts.isCallExpression(parent)) return;
    if (!TAKERS_OF_LAYOUTS.includes(parent.expression.getText())) return;
    const record = constants.get(node.getText());
    if (!isRecord(record)) return;
    const { name, fields } = record.declaration as Layout['declaration'];
    const list = Object.values(fields).map((field) => {
      const [named] = [...constants].find(([, value]) => value === field) ?? [];
      return named ?? `${field.kind}s(${field.count})`;
    });
    return `defineRecord("${name}", [${list.join(', ')}]) /* ${node.getText()} */`;
  }

  let result = '';
  let done = 0;
  const visit = (node: ts.Node): void => {
    const nameless = namelessAt(node);
    if (nameless) {
      result += code.slice(done, node.getStart()) + nameless;
      done = node.end;
      return;
    }
    const value = numberAt(node);
    if (typeof value !== 'number' || Object.is(value, -0) || `${value}`.length > LONGEST_LITERAL) {
      node.forEachChild(visit);
      return;
    }
    const isBare = value >= 0 && !ts.isPropertyAccessExpression(node.parent);
    result += `${code.slice(done, node.getStart())}${isBare ? value : `(${value})`} /* ${node.getText()} */`;
    done = node.end;
  };
  for (const statement of file.statements) if (!ts.isExportDeclaration(statement)) visit(statement);
  return result + code.slice(done);
}
