import { script, ShellCompDirective } from '@bomb.sh/tab';
import tab from '@bomb.sh/tab/commander';
import { Command } from 'commander';

const NAME = 'zonewarden';
const PATH = /path|file|folder|dir/i;

export function printScript(shell: string): void {
  script(shell, NAME, NAME);
  // Without this, bash offers no file names where we leave the word to it.
  if (shell === 'bash') console.log(`complete -o default -F __${NAME}_complete ${NAME}`);
}

/** The library never lets the shell complete a file name. */
function wantsPath(words: readonly string[], commands: readonly Command[]): boolean {
  const command = commands.find((one) => one.name() === words[0]);
  if (!command || words.length < 2 || words.at(-1)?.startsWith('-')) return false;
  const option = command.options.find(({ short, long, required }) => required && [short, long].includes(words.at(-2)));
  return PATH.test(
    option ? option.flags.slice(option.flags.indexOf('<')) : (command.registeredArguments[0]?.name() ?? ''),
  );
}

/** In the form that kubectl and the scripts read: one choice a line, then a colon and a directive. */
export function printCompletions(words: string[], commands: readonly Command[]): void {
  if (wantsPath(words, commands)) {
    console.log(`:${ShellCompDirective.ShellCompDirectiveDefault}`);
    return;
  }
  // The library adds commands of its own, so it gets a program of its own.
  const program = new Command(NAME).version('');
  const completionCommandName = 'completion';
  for (const command of commands) if (command.name() !== completionCommandName) program.addCommand(command);
  tab(program, { completionCommandName }).parse(words);
}
